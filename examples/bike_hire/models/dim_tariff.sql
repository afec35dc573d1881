{{ parsed_rows(source('bikes', 'tariffs')) }}
