select
    food_name,
    quantity,
    unit,
    {{ format_number('price', 2, decimal_mark=',', thousands='.') }} as price_in_euros
from {{ ref('food_prices') }}
