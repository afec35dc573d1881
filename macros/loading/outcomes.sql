{# Records what a load decided. The work table `decisions` has one row per delivery, and no hold_reason for those that load. #}

{# Replaces the open rejects of the rows just checked with one reject for each problem. #}
{% macro record_problems(load, more_problems=[]) %}
    {% call statement() %}
        delete from {{ load.rejects }} r
        where {{ is_retried() }} and r.delivery_id in (select delivery_id from {{ work('decisions') }})
    {% endcall %}
    {% set kind = nth_field('problems.problem', '|', 1) %}
    {% set header, message = nth_field('problems.problem', '|', 2), nth_field('problems.problem', '|', 3) %}
    {% set row_header = nth_field('problems.row_problem', '|', 2) %}
    {% set before_value = [kind, header, message] %}
    {% call statement() %}
        insert into {{ load.rejects }} (row_id, delivery_id, sheet_name, source_row, reason, known_in, column_name, message, raw_value)
        select
            problems.row_id, problems.delivery_id, problems.sheet_name, problems.source_row,
            {{ nth_field(kind, '@', 1) }}, {{ nth_field(kind, '@', 2) }}, {{ header }}, {{ message }},
            nullif(substr(problems.problem, 4 + {{ for_each('coalesce(length({0}), 0)', before_value, ' + ') }}), '')
        from (
            select {{ row_columns('c') }}, case slots.n
                {%- for name in load.problems %} when {{ loop.index }} then c.{{ name }}{% endfor %} end as problem
            from (select * from {{ work('checked') }} c where not ({{ load.is_sound }})) c
            cross join {{ integers(load.problems | length) }} slots
            {%- for sql in more_problems %}
            union all {{ sql }}
            {%- endfor %}
        ) problems
        inner join {{ work('decisions') }} decided on decided.delivery_id = problems.delivery_id
        where problems.problem is not null
            and coalesce(decided.hold_reason, 'none') <> 'lacks'
            {#- What the reader found explains the cell, or the whole row, better than what follows from it. #}
            and (problems.row_problem is null or problems.problem = problems.row_problem or {{ row_header }} <> {{ header }})
    {% endcall %}
{% endmacro %}


{# A row of a mended workbook takes the place of the reject that it was made from. #}
{% macro close_mended_rejects(load) %}
    {% call statement() %}
        merge into {{ load.rejects }} r
        using (
            select earlier.delivery_id * {{ rows_per_delivery() }} + mod(c.row_id, {{ rows_per_delivery() }}) as row_id, min(b.delivery_id) as mended_by
            from {{ work('batch') }} b
            inner join {{ work('decisions') }} decided on decided.delivery_id = b.delivery_id
            inner join {{ load.deliveries }} earlier
                on coalesce(earlier.mends_id, earlier.delivery_id) = b.mends_id and earlier.delivery_id < b.delivery_id
            inner join {{ work('checked') }} c on c.delivery_id = b.delivery_id
            where b.is_new = 1 and decided.hold_reason is null
            group by earlier.delivery_id * {{ rows_per_delivery() }} + mod(c.row_id, {{ rows_per_delivery() }})
        ) mended on (r.row_id = mended.row_id)
        when matched then update set closed_by = coalesce(r.closed_by, mended.mended_by)
    {% endcall %}
{% endmacro %}


{# `tally` has rows_inserted, rows_updated, rows_unchanged and rows_removed for each delivery. Healed rows add to theirs. #}
{% macro record_counts(load, highest=none) %}
    {% call statement() %}
        merge into {{ load.deliveries }} d
        using (
            select
                t.*, decided.hold_reason, decided.earlier_id, decided.rows_lacking, b.is_new,
                case when decided.hold_reason = 'lacks' then b.rows_read when decided.hold_reason is not null then b.rows_sound else 0 end as rows_held
            from {{ work('tally') }} t
            inner join {{ work('decisions') }} decided on decided.delivery_id = t.delivery_id
            inner join {{ work('batch') }} b on b.delivery_id = t.delivery_id
            where b.is_new = 1 or t.rows_inserted + t.rows_updated + t.rows_unchanged > 0
        ) s on (d.delivery_id = s.delivery_id)
        when matched then update set
            state = case when s.is_new = 0 then d.state when s.hold_reason is null then 'loaded' else 'held' end,
            hold_reason = s.hold_reason,
            earlier_id = case when s.is_new = 0 then d.earlier_id else s.earlier_id end,
            rows_lacking = case when s.is_new = 0 then d.rows_lacking else s.rows_lacking end,
            target_name = {{ literal(load.name) }},
            {{ stamp_change(highest) }},
            rows_loaded = d.rows_loaded + s.rows_inserted + s.rows_updated,
            rows_updated = d.rows_updated + s.rows_updated,
            rows_unchanged = d.rows_unchanged + s.rows_unchanged,
            rows_removed = d.rows_removed + s.rows_removed,
            rows_held = s.rows_held,
            rows_rejected = d.rows_read - d.rows_loaded - d.rows_unchanged
                - s.rows_inserted - s.rows_updated - s.rows_unchanged - s.rows_held
    {% endcall %}
{% endmacro %}


{# Marks the delivery d as changed by this run. Any rows that the run numbers for it are above `highest`. #}
{% macro stamp_change(highest=none) -%}
    changed_at = {{ utc_now() }},
    changed_by = '{{ invocation_id }}',
    numbered_after = coalesce(case when d.changed_by = '{{ invocation_id }}' then d.numbered_after end, {{ 'null' if highest is none else highest }})
{%- endmacro %}


{% macro is_dry_run() %}{{ return(var('dry_run', false)) }}{% endmacro %}


{# Commits. A dry run instead hands the log as it would be to `python -m ingest`, and rolls back. #}
{% macro finish_load(load, steps, message) %}
    {% if is_dry_run() %}
        {% set report = {'deliveries': [], 'reasons': []} %}
        {% set changed = "select delivery_id from " ~ load.deliveries ~ " where changed_by = '" ~ invocation_id ~ "'" %}
        {% for row in run_query('select * from ' ~ load.deliveries ~ ' where delivery_id in (' ~ changed ~ ')') %}
            {% set delivery = {} %}
            {% for name, value in row.items() if value is string or value is number %}
                {% do delivery.update({name | lower: value if value is string else value | int}) %}
            {% endfor %}
            {% do report.deliveries.append(delivery) %}
        {% endfor %}
        {% for delivery, reason, count in run_query('select delivery_id, reason, count(distinct row_id) as total from ' ~ load.rejects
            ~ ' where closed_by is null and delivery_id in (' ~ changed ~ ') group by delivery_id, reason') %}
            {% do report.reasons.append([delivery | int, reason, count | int]) %}
        {% endfor %}
        {% set message = tojson(report) %}
        {% do run_sql('rollback') %}
    {% else %}
        {% do run_hooks(post_hooks) %}
        {% do adapter.commit() %}
    {% endif %}
    {% do close_work(steps) %}
    {% call noop_statement('main', message) %}{{ compiled_code }}{% endcall %}
{% endmacro %}
