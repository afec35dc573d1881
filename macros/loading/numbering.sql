{% macro highest_number(table, column) %}
    {{ return(one_value('select coalesce(max(' ~ column ~ '), 0) from ' ~ table) | int) }}
{% endmacro %}


{#
    Inserts into `table` a fact_key from the load's sequence, and `columns`, for each of the `count` rows of `rows_from`.
    All keys are above `highest`. Oracle can't look at a sequence without drawing from it, so a sequence that lags is
    found by drawing: the rows matching `just_drawn` are deleted, the sequence is run past `highest`, and they are drawn again.
#}
{% macro draw_numbers(load, table, columns, rows_from, order_by, count, highest, just_drawn) %}
    {% set insert = 'insert into ' ~ table ~ ' (fact_key, ' ~ columns ~ ') ' %}
    {% if is_dry_run() %}
        {% do run_sql(insert ~ 'select ' ~ highest ~ ' + row_number() over (order by ' ~ order_by ~ '), ' ~ columns ~ ' from ' ~ rows_from) %}
        {{ return('') }}
    {% endif %}
    {% for attempt in range(2) %}
        {% set draw = insert ~ numbered_sql(load.sequence, columns, rows_from, order_by, count) %}
        {% do insert_many(table, index_names(table, ledger_indexes()), draw, count) if load.is_ledgered else run_sql(draw) %}
        {% if one_value('select count(*) from ' ~ table ~ ' where fact_key > ' ~ highest) == count %}{{ return('') }}{% endif %}
        {% set behind = highest - one_value('select max(fact_key) from ' ~ table ~ ' where ' ~ just_drawn) | int %}
        {% do run_sql('delete from ' ~ table ~ ' where ' ~ just_drawn) %}
        {% if behind > 0 %}{% do skip_numbers(load.sequence, behind) %}{% endif %}
    {% endfor %}
    {% do exceptions.raise_compiler_error(
        load.sequence ~ ' does not get past ' ~ highest ~ ', the highest ' ~ load.number ~ ' used. Make it rise without cycling, then run again.'
    ) %}
{% endmacro %}


{# The order in which new rows are numbered: by delivery, by the columns in `meta.number_by`, then as they stand. #}
{% macro numbering_order(load, has_many_deliveries=true) %}
    {#- A first column that never varies would slow the sort. -#}
    {% set terms = ['delivery_id'] if has_many_deliveries else [] %}
    {% for name in load.meta.get('number_by', []) %}
        {% set is_text = load.columns.get(name, {}).get('type', '').startswith(('char', 'varchar', 'text')) %}
        {% do terms.append(in_byte_order(name) if is_text else name) %}
    {% endfor %}
    {{ return((terms + ['row_id']) | join(', ')) }}
{% endmacro %}
