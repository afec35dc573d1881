with cities as (
    {{ parsed_rows(source('living', 'cities')) }}
),

split as (
    select
        cities.*,
        {{ split_field('place', ',', 1) }} as city,
        {{ split_field('place', ',', 2) }} as country,
        {{ split_field('place', ',', 3) }} as surplus
    from cities
)

select
    {{ row_columns() }},
    city,
    country,
    cost_index,
    rent_index,
    cost_index_problem,
    rent_index_problem,
    case
        when place is null then place_problem
        when city is null or country is null or surplus is not null
            then {{ problem('invalid_place', 'City', 'place', 'is not a city, a comma and a country') }}
    end as place_problem
from split
