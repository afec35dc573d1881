{# What each planner needs in order to read only the new rows, and to work each expression out once. #}

{# Ends a subquery that PostgreSQL must not fold into the query around it. Oracle takes the hint no_merge. #}
{% macro fence() %}{{ return(adapter.dispatch('fence')()) }}{% endmacro %}

{% macro default__fence() %}{% endmacro %}
{% macro postgres__fence() %}offset 0{% endmacro %}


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


{# Runs `sql`, which adds `count` rows to a fact table. #}
{% macro insert_many(load, sql, count) %}{% do adapter.dispatch('insert_many')(load, sql, count) %}{% endmacro %}

{% macro default__insert_many(load, sql, count) %}{% do run_sql(sql) %}{% endmacro %}

{#
    PostgreSQL checks a foreign key row by row, but validates a new one as a set, several times faster. Taking the keys
    off blocks readers until the commit, so it is kept for a large load that at least doubles the table. Without the
    lock or the right, the block rolls back and the rows go in the ordinary way.
#}
{% macro postgres__insert_many(load, sql, count) %}
    {% set is_large = count >= var('large_load_rows', 50000) and not is_dry_run() %}
    {% if not is_large or count < one_value(
        'select count(*) from (select 1 from ' ~ load.table ~ ' limit ' ~ (count + 1) ~ ') present'
    ) %}
        {% do run_sql(sql) %}
    {% else %}
        {% call statement() %}
            do $load$
            declare
                fact regclass := {{ literal(load.table) }};
                take_off text;
                put_back text;
            begin
                select string_agg(off, '; '), string_agg(back, '; ') into take_off, put_back
                from (
                    select
                        format('alter table %s drop constraint %I', fact, conname) as off,
                        format(
                            'alter table %1$s add constraint %2$I %3$s; comment on constraint %2$I on %1$s is %4$L',
                            fact, conname, pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint')
                        ) as back
                    from pg_constraint
                    where conrelid = fact and contype = 'f' and convalidated and coninhcount = 0
                    union all
                    select format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
                    from pg_index
                    where indexrelid = to_regclass({{ literal(load.repeat_index) }})
                ) parts
                where (select relkind from pg_class where oid = fact) = 'r';

                set local lock_timeout = '2s';
                execute coalesce(take_off, '');
                {{ sql }};
                execute coalesce(put_back, '');
                set local lock_timeout to default;
            exception when lock_not_available or insufficient_privilege or deadlock_detected or object_in_use then
                {{ sql }};
            end
            $load$
        {% endcall %}
    {% endif %}
    {% if is_large %}{% do run_sql('analyze ' ~ load.table ~ ', ' ~ load.ledger) %}{% endif %}
{% endmacro %}
