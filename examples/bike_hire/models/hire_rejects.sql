{{ open_rejects([ref('fct_hires'), ref('dim_station'), ref('dim_tariff')]) }}
