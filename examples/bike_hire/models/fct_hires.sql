{% set origin = lookup(ref('dim_station'), 'station_id', 'hires.start_id', 'origins', 'From', 'station') -%}
{% set goal = lookup(ref('dim_station'), 'station_id', 'hires.end_id', 'goals', 'To', 'station') -%}
{% set tariff = lookup(ref('dim_tariff'), 'tariff_id', 'hires.tariff_id', 'tariffs', default="'OTHER'") -%}

with hires as (
    {{ parsed_rows(source('bikes', 'hires')) }}
)

select
    {{ row_columns('hires') }},
    hires.hire_id,
    hires.hired_on,
    {{ origin.key }} as start_id,
    {{ goal.key }} as end_id,
    {{ tariff.key }} as tariff_id,
    hires.minutes,
    hires.km,
    hires.fee,
    -- Cast to the column's type, so that the same hire compares equal to the stored one when it comes again.
    cast(round(60 * hires.km / nullif(hires.minutes, 0), 1) as decimal(8, 1)) as speed_kmh,
    case when {{ origin.key }} = {{ goal.key }} then 1 else 0 end as is_round_trip,
    hires.hire_id_problem,
    hires.hired_on_problem,
    hires.km_problem,
    hires.fee_problem,
    coalesce(hires.start_id_problem, {{ origin.problem }}) as start_id_problem,
    coalesce(hires.end_id_problem, {{ goal.problem }}) as end_id_problem,
    case
        when hires.minutes < 1 then {{ problem('out_of_range', 'Minutes', 'hires.minutes', 'is less than a minute') }}
        else hires.minutes_problem
    end as minutes_problem
from hires
{{ origin.join }}
{{ goal.join }}
{{ tariff.join }}
