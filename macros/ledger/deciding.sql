{# Decides what becomes of each delivery and each row. A sound row of a loading delivery is inserted unless it has a verdict. #}
{% macro deciding_steps(load) %}
    {% set is_own = "b.redelivery = 'append' and (facts.lacking > 0 or facts.lacking is null)" %}
    {% set decisions %}
        select
            b.delivery_id,
            coalesce(earlier.latest_id, held_against.delivery_id) as earlier_id,
            coalesce(facts.lacking, 0) as rows_lacking,
            cast(case
                when b.is_over_limit = 1 then 'max_rejects'
                when {{ is_own }} then null
                when facts.lacking > 0 and b.rows_sound = 0 and b.rows_read > 0 then 'faulty'
                when b.request = 'replace' then null
                {#- A file that later ones have passed by waits for a person, whatever is declared. #}
                when earlier.latest_id > b.delivery_id then 'lacks'
                when earlier.latest_id is null and held_against.delivery_id is not null then 'lacks'
                {#- So does an empty file, and one that has only a former name in common with its predecessor. #}
                when facts.lacking > 0 and (b.redelivery = 'hold' or b.rows_read = 0 or earlier.is_doubtful = 1) then 'lacks'
            end as {{ sql_type('varchar(20)') }}) as hold_reason,
            case when earlier.latest_id is null or {{ is_own }} then 0 else 1 end as is_successor
        from {{ work('batch') }} b
        inner join {{ load.deliveries }} d on d.delivery_id = b.delivery_id
        left join {{ load.deliveries }} held_against
            on held_against.delivery_id = d.earlier_id and d.state = 'held' and held_against.state <> 'undone'
        left join (
            select delivery_id, max(earlier_id) as latest_id, max(is_doubtful) as is_doubtful
            from {{ work('predecessors') }}
            group by delivery_id
        ) earlier on earlier.delivery_id = b.delivery_id
        left join (
            select delivery_id, count(*) - count(row_id) as lacking from {{ work('inherited') }} group by delivery_id
        ) facts on facts.delivery_id = b.delivery_id
    {% endset %}

    {% set loading = 'select delivery_id from ' ~ work('decisions') ~ ' where hold_reason is null' %}
    {% set succeeding = loading ~ ' and is_successor = 1' %}

    {#- Rows that need no comparing: those a predecessor had, and mended rows whose reject has been settled meanwhile. -#}
    {% set settled %}
        select row_id, delivery_id, fact_key, {{ verdict('unchanged') }}
        from {{ work('inherited') }}
        where row_id is not null and delivery_id in ({{ succeeding }})
        union all
        select c.row_id, c.delivery_id, null, {{ verdict('already_settled') }}
        from {{ work('batch') }} b
        inner join {{ work('checked') }} c on c.delivery_id = b.delivery_id
        where b.is_new = 1 and b.mends_id is not null and b.delivery_id in ({{ loading }}) and not exists (
            select 1
            from {{ load.rejects }} r
            inner join {{ load.deliveries }} d on d.delivery_id = r.delivery_id
            where coalesce(d.mends_id, d.delivery_id) = b.mends_id and d.state = 'loaded'
                and mod(r.row_id, {{ rows_per_delivery() }}) = mod(c.row_id, {{ rows_per_delivery() }})
                and {{ is_retried() }}
        )
    {% endset %}

    {% set duplicates %}
        select found.row_id, found.delivery_id
        from (
            select row_id, delivery_id from {{ work('equal') }}
            union
            select row_id, delivery_id
            from (
                select t.row_id, t.delivery_id, min(t.row_id) over (partition by t.group_id) as leader_id
                from {{ work('twins') }} t
                where t.delivery_id in ({{ loading }})
                    and not exists (select 1 from {{ work('settled') }} s where s.row_id = t.row_id and s.action = 'already_settled')
            ) ranked
            where row_id > leader_id
        ) found
        inner join {{ work('batch') }} b on b.delivery_id = found.delivery_id
        where b.loads_repeats = 0 and b.delivery_id in ({{ loading }})
            and not exists (select 1 from {{ work('settled') }} s where s.row_id = found.row_id)
    {% endset %}

    {#- A fact that a replacing delivery lacks is updated by a new row with the same keys, in file order, or else removed. -#}
    {% set keys = load.meta.get('update_on', []) %}
    {% set lacking = 'i.row_id is null and i.delivery_id in (' ~ succeeding ~ ')' %}
    {% set verdicts %}
        select row_id, delivery_id, fact_key, action from {{ work('settled') }}
        union all
        select row_id, delivery_id, null, {{ verdict('duplicate') }} from {{ work('duplicates') }}
        union all
        select fresh.row_id, stale.delivery_id, stale.fact_key, case when fresh.row_id is null then 'removed' else 'updated' end
        from (
            select
                {{ for_each('f.{0}, ', keys, '') }}i.delivery_id, i.fact_key,
                row_number() over (partition by {{ for_each('f.{0}, ', keys, '') }}i.delivery_id order by i.earlier_row_id) as nth
            from {{ work('inherited') }} i
            inner join {{ load.table }} f on f.{{ load.number }} = i.fact_key
            where {{ lacking }}
        ) stale
        left join (
            select
                {{ for_each('c.{0}, ', keys, '') }}c.delivery_id, c.row_id,
                row_number() over (partition by {{ for_each('c.{0}, ', keys, '') }}c.delivery_id order by c.row_id) as nth
            from {{ work('checked') }} c
            where {{ load.is_sound if keys else '1 = 0' }}
                and c.delivery_id in ({{ succeeding }} and rows_lacking > 0)
                and not exists (select 1 from {{ work('settled') }} s where s.row_id = c.row_id)
                and not exists (select 1 from {{ work('duplicates') }} s where s.row_id = c.row_id)
        ) fresh
            on fresh.delivery_id = stale.delivery_id and fresh.nth = stale.nth and {{ same_values(load, keys, 'fresh', 'stale') }}
    {% endset %}

    {% set tally %}
        select
            b.delivery_id,
            case when decided.hold_reason is null then b.rows_sound - coalesce(judged.rows_sound, 0) else 0 end as rows_inserted,
            {{ for_each('coalesce(judged.rows_{0}, 0) as rows_{0}', ['updated', 'unchanged', 'removed']) }}
        from {{ work('batch') }} b
        inner join {{ work('decisions') }} decided on decided.delivery_id = b.delivery_id
        left join (
            select
                v.delivery_id,
                {{ for_each("count(case when v.action = '{0}' then 1 end) as rows_{0}", ['updated', 'unchanged', 'removed']) }},
                count(case when {{ load.is_sound }} then c.row_id end) as rows_sound
            from {{ work('verdicts') }} v
            left join {{ work('checked') }} c on c.row_id = v.row_id
            group by v.delivery_id
        ) judged on judged.delivery_id = b.delivery_id
    {% endset %}

    {{ return([('decisions', decisions), ('settled', settled), ('duplicates', duplicates), ('verdicts', verdicts), ('tally', tally)]) }}
{% endmacro %}


{% macro verdict(action) %}cast('{{ action }}' as {{ sql_type('varchar(20)') }}) as action{% endmacro %}
