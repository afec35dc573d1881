{#
    The first delivery that can't be planned until an earlier one in the batch has taken effect, or none. The reasons:
    they have one path; they touch one delivery; it may turn out to repeat most of the other; it repeats a fact that
    the other takes away.
#}
{% macro first_dependent_delivery(load) %}
    {% set sql %}
        with acting as (
            select b.delivery_id, b.file_path, b.is_new, b.mends_id, t.rows_inserted + t.rows_updated + t.rows_unchanged as facts
            from {{ work('batch') }} b
            inner join {{ work('decisions') }} decided on decided.delivery_id = b.delivery_id
            inner join {{ work('tally') }} t on t.delivery_id = b.delivery_id
            where decided.hold_reason is null and (b.is_new = 1 or t.rows_inserted > 0)
        ),

        touches as (
            select delivery_id, coalesce(mends_id, delivery_id) as touched_id from {{ work('batch') }}
            union all
            select delivery_id, earlier_id from {{ work('predecessors') }}
            union all
            select delivery_id, earlier_id from {{ work('namesake') }}
        )

        select min(delivery_id)
        from (
            select later.delivery_id
            from acting
            inner join {{ work('batch') }} later on later.file_path = acting.file_path and later.delivery_id > acting.delivery_id
            where acting.is_new = 1 and later.is_new = 1 and later.mends_id is null

            union all
            select later.delivery_id
            from acting
            inner join touches earlier on earlier.delivery_id = acting.delivery_id
            inner join touches later on later.touched_id = earlier.touched_id and later.delivery_id > acting.delivery_id

            union all
            select later.delivery_id
            from acting
            inner join {{ work('twins') }} earlier on earlier.delivery_id = acting.delivery_id
            inner join {{ work('twins') }} later
                on later.group_id = earlier.group_id and later.delivery_id > acting.delivery_id and later.nth = 1
            where not exists (select 1 from {{ work('verdicts') }} v where v.row_id = earlier.row_id and v.action = 'duplicate')
            group by later.delivery_id, acting.delivery_id, acting.facts
            having 2 * count(*) > acting.facts

            union all
            select later.delivery_id
            from {{ work('verdicts') }} v
            inner join {{ work('equal') }} later on later.fact_key = v.fact_key and later.delivery_id > v.delivery_id
            where v.action in ('updated', 'removed')
        ) dependent
    {% endset %}
    {% set delivery = one_value(sql) %}
    {{ return(delivery | int if delivery else none) }}
{% endmacro %}
