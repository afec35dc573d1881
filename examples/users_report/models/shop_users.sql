{{ parsed_rows(source('accounts', 'shop')) }}
