{{ parsed_rows(source('accounts', 'crm')) }}
