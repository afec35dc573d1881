{% set known = lookup(this, 'divid', 'divisions.div_id', 'known', default='divisions.div_id') -%}

with divisions as (
    {{ parsed_rows(source('lists', 'divisions')) }}
)

select
    {{ row_columns('divisions') }},
    {{ known.key }} as divid,
    divisions.div_name as divname,
    divisions.div_manager as divmanager,
    divisions.div_id_problem,
    divisions.div_name_problem,
    divisions.div_manager_problem
from divisions
{{ known.join }}
