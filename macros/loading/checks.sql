{#
    `dbt test` checks every row. With the variable this_run_only, as `python -m ingest run` sets it for its `dbt build`,
    the tests of a loading model check what that build loaded, so that they cost what the new rows cost.
#}
{% macro changed_in_this_run() %}
    {{ return("d.changed_by = '" ~ invocation_id ~ "'" if var('this_run_only', false) else '1 = 1') }}
{% endmacro %}


{% macro default__get_where_subquery(relation) %}
    {% set conditions = [config.get('where')] | select | list %}
    {% if execute and var('this_run_only', false) %}
        {% for node in loading_models() if node.unique_id == model.attached_node and node.config.materialized == 'ledgered' %}
            {% set load = describe_load(node) %}
            {% set after = run_query('select min(numbered_after) from ' ~ log_table('deliveries') ~ ' d where d.target_name = '
                ~ literal(load.name) ~ ' and ' ~ changed_in_this_run())[0][0] %}
            {% do conditions.append('1 = 0' if after is none else load.number ~ ' > ' ~ after | int) %}
        {% endfor %}
    {% endif %}
    {{ return('(select * from ' ~ relation ~ ' where (' ~ conditions | join(') and (') ~ ')) dbt_subquery' if conditions else relation) }}
{% endmacro %}


{# Fails for a delivery whose rows read are not its loaded, unchanged, rejected and held rows, counted afresh. #}
{% macro unbalanced_deliveries() %}
    {%- set ledgered = loading_models() | selectattr('config.materialized', 'eq', 'ledgered') | list if execute else [] %}
    {%- set checked = 'select d.delivery_id from ' ~ log_table('deliveries') ~ ' d where ' ~ changed_in_this_run() %}
select d.delivery_id, d.file_name, d.rows_read, d.rows_loaded, d.rows_unchanged, d.rows_rejected, d.rows_held
from {{ log_table('deliveries') }} d
left join (
    select delivery_id, count(distinct row_id) as total
    from {{ log_table('rejects') }}
    where {{ among('delivery_id', checked) }}
    group by delivery_id
) rejected on rejected.delivery_id = d.delivery_id
    {%- for node in ledgered %}
        {%- set load = describe_load(node) %}
left join (
    select delivery_id, count(*) as total
    from {{ load.ledger }}
    where {{ among('delivery_id', checked) }}
    group by delivery_id
) entered_{{ loop.index }} on entered_{{ loop.index }}.delivery_id = d.delivery_id
    {%- endfor %}
where d.target_name is not null and {{ changed_in_this_run() }} and (
    d.rows_read <> d.rows_loaded + d.rows_unchanged + d.rows_rejected + d.rows_held
    or d.rows_rejected <> coalesce(rejected.total, 0)
    {%- for node in ledgered %}
    or (d.target_name = {{ literal(node.alias | lower) }} and d.rows_loaded + d.rows_unchanged <> coalesce(entered_{{ loop.index }}.total, 0))
    {%- endfor %}
)
{% endmacro %}
