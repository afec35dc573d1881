{{ open_rejects([ref('city_costs'), ref('country_regions'), ref('food_prices')]) }}
