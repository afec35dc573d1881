{{ open_rejects([ref('sscustomer'), ref('ssitem'), ref('ssdivision'), ref('ssstore')]) }}
