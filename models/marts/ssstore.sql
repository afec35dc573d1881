{% set known = lookup(this, 'storeid', 'stores.store_id', 'known', default='stores.store_id') -%}
{% set division = lookup(ref('ssdivision'), 'divid', 'stores.div_id', 'divisions', 'DivID', 'division') -%}

with stores as (
    {{ parsed_rows(source('lists', 'stores')) }}
)

select
    {{ row_columns('stores') }},
    {{ known.key }} as storeid,
    {{ division.key }} as divid,
    stores.store_manager as storemanager,
    stores.store_street as storestreet,
    stores.store_city as storecity,
    stores.store_state as storestate,
    stores.store_zip as storezip,
    stores.store_nation as storenation,
    stores.store_id_problem,
    coalesce(stores.div_id_problem, {{ division.problem }}) as div_id_problem,
    stores.store_manager_problem,
    stores.store_street_problem,
    stores.store_city_problem,
    stores.store_state_problem,
    stores.store_zip_problem,
    stores.store_nation_problem
from stores
{{ known.join }}
{{ division.join }}
