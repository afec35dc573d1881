{#
    The old values to put back. One that has entered the table again since, from another file, would be doubled, so it
    is marked, and its row goes to the rejects as a duplicate.
#}
{% macro undo_steps(load, delivery=0) %}
    {% set repeating = load.sources | selectattr('repeats', 'eq', 'load') | map(attribute='name') | list %}
    {% set restoring %}
        select h.fact_key, case when d.source_name not in ('{{ (repeating or ['none']) | join("', '") }}') and exists (
            select 1
            from {{ load.table }} f
            where {{ same_values(load, load.fields, 'f', 'h') }}
                and not exists (select 1 from {{ load.ledger }} l where l.fact_key = f.{{ load.number }} and l.delivery_id = {{ delivery }})
        ) then 1 else 0 end as is_taken
        from {{ load.history }} h
        inner join {{ load.deliveries }} d on d.delivery_id = h.delivery_id
        where h.delivery_id = {{ delivery }}
    {% endset %}
    {#- Rows of the predecessors whose fact is gone. They are judged afresh, like any reject. -#}
    {% set orphans %}
        select l.row_id, l.delivery_id, l.sheet_name, l.source_row, l.action
        from {{ load.deliveries }} d
        inner join {{ load.ledger }} l on l.delivery_id = d.delivery_id
        where d.successor_id = {{ delivery }} and not exists (select 1 from {{ load.table }} f where f.{{ load.number }} = l.fact_key)
            and l.fact_key in (select fact_key from {{ load.history }})
    {% endset %}
    {{ return([('restoring', restoring), ('orphans', orphans)]) }}
{% endmacro %}


{% macro take_back_facts(load, delivery) %}
    {% set restoring, orphans = undo_steps(load, delivery) %}
    {% set reused = one_value('select min(h.fact_key) from ' ~ load.history ~ ' h inner join ' ~ load.table ~ ' f on f.' ~ load.number
        ~ ' = h.fact_key where h.delivery_id = ' ~ delivery ~ " and h.action = 'removed'") %}
    {% if reused %}
        {% do exceptions.raise_compiler_error(
            'Delivery ' ~ delivery ~ ' removed ' ~ load.number ~ ' ' ~ reused ~ ', and someone has used that number since. '
            ~ 'Nothing was undone. Give that row another number, then undo again.'
        ) %}
    {% endif %}
    {% do fill_work([restoring]) %}
    {% call statement() %}
        delete from {{ load.table }}
        where {{ load.number }} in (
            select fact_key from {{ load.ledger }} where delivery_id = {{ delivery }} and action = 'inserted'
            union all
            select fact_key from {{ work('restoring') }} where is_taken = 1
        )
    {% endcall %}
    {% call statement() %}
        merge into {{ load.table }} f
        using (
            select h.*
            from {{ load.history }} h
            inner join {{ work('restoring') }} r on r.fact_key = h.fact_key
            where h.delivery_id = {{ delivery }} and r.is_taken = 0
        ) s on (f.{{ load.number }} = s.fact_key)
        when matched then update set {{ for_each('{0} = s.{0}', load.fields) }}
        when not matched then insert ({{ load.number }}, {{ load.fields | join(', ') }})
            values (s.fact_key, {{ for_each('s.{0}', load.fields) }})
    {% endcall %}

    {% do fill_work([orphans]) %}
    {% do reject_orphans(load) %}
{% endmacro %}


{% macro reject_orphans(load) %}
    {% call statement() %}
        insert into {{ load.rejects }} (row_id, delivery_id, sheet_name, source_row, reason, message)
        select row_id, delivery_id, sheet_name, source_row, 'duplicate', 'This row repeats one that was loaded later.'
        from {{ work('orphans') }}
    {% endcall %}
    {% do run_sql('delete from ' ~ load.ledger ~ ' where delivery_id in (select delivery_id from ' ~ work('orphans')
        ~ ') and row_id in (select row_id from ' ~ work('orphans') ~ ')') %}
    {% call statement() %}
        merge into {{ load.deliveries }} d
        using (
            select
                delivery_id,
                count(*) as total,
                {{ for_each("count(case when action = '{0}' then 1 end) as {0}", ['unchanged', 'updated']) }}
            from {{ work('orphans') }}
            group by delivery_id
        ) s on (d.delivery_id = s.delivery_id)
        when matched then update set
            rows_loaded = d.rows_loaded - s.total + s.unchanged,
            rows_updated = d.rows_updated - s.updated,
            rows_unchanged = d.rows_unchanged - s.unchanged,
            rows_rejected = d.rows_rejected + s.total
    {% endcall %}
{% endmacro %}
