{# The open rejects of some loading models: one row per problem. #}
{% macro open_rejects(tables) %}
select
    d.file_name, r.sheet_name, r.source_row, r.column_name, r.raw_value, r.reason, r.message,
    d.file_path, d.delivery_id, d.staged_at
from {{ log_table('rejects') }} r
inner join {{ log_table('deliveries') }} d on d.delivery_id = r.delivery_id
where r.closed_by is null and d.target_name in ('{{ tables | map(attribute='identifier') | join("', '") | lower }}')
{% endmacro %}


{# What happened to each row of a ledgered table: one row per delivery that inserted, kept, updated or removed it. #}
{% macro lineage(table) %}
    {%- if execute %}
        {%- set load = describe_load(loading_models() | selectattr('alias', 'eq', table.identifier) | first) %}
select
    events.fact_key as {{ load.number }},
    events.action,
    case when d.state = 'loaded' and events.action <> 'removed' then 1 else 0 end as is_current,
    d.file_name, events.sheet_name, events.source_row, d.file_path, d.delivery_id, d.staged_at,
    {{ for_each('h.{0} as previous_{0}', load.fields) }}
from (
    select fact_key, delivery_id, action, sheet_name, source_row from {{ load.ledger }}
    union all
    select fact_key, delivery_id, action, null, null from {{ load.history }} where action = 'removed'
) events
inner join {{ log_table('deliveries') }} d on d.delivery_id = events.delivery_id
left join {{ load.history }} h on h.fact_key = events.fact_key and h.delivery_id = events.delivery_id
where d.state <> 'undone'
    {%- endif %}
{% endmacro %}
