{% set known = lookup(ref('country_regions'), 'country', 'totals.country', 'regions', columns=['region']) -%}

with totals as (
    select
        country,
        count(*) as cities,
        avg(cost_index) as cost_index,
        max(rent_index) as highest_rent_index
    from {{ ref('city_costs') }}
    where cost_index >= 60
    group by country
)

select
    row_number() over (order by totals.cost_index desc, totals.country asc) as ranking,
    totals.country,
    coalesce(regions.region, 'Other') as region,
    totals.cities,
    {{ format_number('totals.cost_index', 1) }} as cost_index,
    totals.highest_rent_index
from totals
{{ known.join }}
