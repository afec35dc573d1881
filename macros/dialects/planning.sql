{# What each planner needs in order to read only the new rows, and to work each expression out once. #}

{# Ends a subquery that PostgreSQL must not fold into the query around it. Oracle takes the hint no_merge. #}
{% macro fence() %}{{ return(adapter.dispatch('fence')()) }}{% endmacro %}

{% macro default__fence() %}{% endmacro %}

{# A plain 0 is cast too late for the planner to see, and would rule out a parallel plan. #}
{% macro postgres__fence() %}offset bigint '0'{% endmacro %}


{# Joins raw rows to their delivery. #}
{% macro belongs_to(staged, delivery) %}{{ return(adapter.dispatch('belongs_to')(staged, delivery)) }}{% endmacro %}

{% macro default__belongs_to(staged, delivery) -%}
    {{ staged }}.row_id between {{ delivery }}.delivery_id * {{ rows_per_delivery() }}
        and ({{ delivery }}.delivery_id + 1) * {{ rows_per_delivery() }} - 1
{%- endmacro %}

{% macro duckdb__belongs_to(staged, delivery) %}{{ staged }}.delivery_id = {{ delivery }}.delivery_id{% endmacro %}


{# As IN, for few values of an indexed column in a large table. #}
{% macro among(column, subquery) %}{{ return(adapter.dispatch('among')(column, subquery)) }}{% endmacro %}

{% macro default__among(column, subquery) %}{{ column }} in ({{ subquery }}){% endmacro %}
{% macro postgres__among(column, subquery) %}{{ column }} = any(array({{ subquery }})){% endmacro %}


{# Picks the rejected rows from a source's raw table. #}
{% macro among_rejects(column, subquery, source_name) %}
    {{ return(adapter.dispatch('among_rejects')(column, subquery, source_name)) }}
{% endmacro %}

{% macro default__among_rejects(column, subquery, source_name) %}{{ among(column, subquery) }}{% endmacro %}

{# `among` forces index scans, and so one core. When much of the table is new, reading all of it on several is faster. #}
{% macro postgres__among_rejects(column, subquery, source_name) %}
    {% set share_is_large %}
        select sum(rows_read) filter (where state in {{ undecided() }}) >= greatest({{ large_load_rows() }}, sum(rows_read) / 4)
        from {{ log_table('deliveries') }}
        where source_name = {{ source_name }} and pruned_at is null
    {% endset %}
    {% set is_large = execute and one_value('select to_regclass(' ~ literal(log_table('deliveries')) ~ ')::text') and one_value(share_is_large) %}
    {{ return(column ~ ' in (' ~ subquery ~ ')' if is_large else among(column, subquery)) }}
{% endmacro %}
