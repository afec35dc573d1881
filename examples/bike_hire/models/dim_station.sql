{{ parsed_rows(source('bikes', 'stations')) }}
