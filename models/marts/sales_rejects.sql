{{ open_rejects([ref('sssales')]) }}
