{{ parsed_rows(source('atlas', 'countries')) }}
