{{ parsed_rows(source('living', 'regions')) }}
