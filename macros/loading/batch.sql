{#
    A model's select, with a problem added for each text that is wider than its column. Notes in `load` which columns
    there are. Those that end in _problem decide whether a row is sound.
#}
{% macro checked_sql(load, sql) %}
    {% set shape = adapter.execute('select * from (' ~ sql ~ '\n) shape where 1 = 0', auto_begin=true, fetch=true)[1] %}
    {% set selected, problems, added = shape.column_names | map('lower') | list, [], [] %}
    {% for name in selected if name.endswith('_problem') %}{% do problems.append(name) %}{% endfor %}
    {% for name in (row_columns().split(', ') if load.sources else []) + (load.fields if load.is_ledgered else []) if name not in selected %}
        {% do exceptions.raise_compiler_error(model.name ~ ' must select the column ' ~ name ~ '.') %}
    {% endfor %}

    {% set stored = read_catalog([load.table])[catalog_key(load.table)] %}
    {% for name in load.fields if load.sources and name in selected %}
        {% set column, header = load.columns[name], header_of(load, name) %}
        {% set width = stored.get(name, {}).get('width') or (modules.re.findall('char\\(([0-9]+)', column.type) | first or 0) | int %}
        {% if width and not column.constraints | selectattr('type', 'eq', 'foreign_key') | list %}
            {% do problems.append(name ~ '_width_problem') %}
            {% do added.append(
                'case when ' ~ ('lengthb' if stored.get(name, {}).get('in_bytes') else 'length') ~ '(m.' ~ name ~ ') > ' ~ width ~ ' then '
                ~ problem('too_long', header, 'm.' ~ name, 'does not fit in ' ~ width ~ ' characters') ~ ' end as ' ~ problems[-1]
            ) %}
        {% endif %}
    {% endfor %}
    {% if not load.sources %}
        {% do added.extend(['row_number() over (order by m.' ~ selected[0] ~ ') as row_id', '0 as delivery_id']) %}
    {% endif %}

    {% do load.update(selected=selected, problems=problems, is_sound=for_each('c.{0} is null', problems, ' and ') or '1 = 1') %}
    {#- A number is compared as it will be stored, or a calculated one would not equal its own copy in the table. -#}
    {% set typed = [] %}
    {% for name in selected %}
        {% set type = load.columns.get(name, {}).get('type', '') %}
        {% do typed.append('cast(m.' ~ name ~ ' as ' ~ sql_type(type) ~ ') as ' ~ name if type.startswith(('decimal', 'integer', 'bigint')) else 'm.' ~ name) %}
    {% endfor %}
    {{ return('select ' ~ (typed + added) | join(', ') ~ ' from (' ~ sql ~ '\n) m') }}
{% endmacro %}


{# What the sender calls a column of the table. #}
{% macro header_of(load, name) %}
    {% for column in load.sources | sum(attribute='columns', start=[]) if column.name | replace('_', '') == name | replace('_', '') %}
        {{ return(column.header) }}
    {% endfor %}
    {{ return(name) }}
{% endmacro %}


{# The deliveries that have rows in the work table `checked`, each with its source's settings. #}
{% macro batch_sql(load) %}
    select
        d.delivery_id,
        d.source_name,
        d.file_path,
        d.content_hash,
        d.mends_id,
        d.request,
        d.rows_read,
        case when d.state in {{ undecided() }} then 1 else 0 end as is_new,
        coalesce(tally.rows_checked, 0) as rows_checked,
        coalesce(tally.rows_sound, 0) as rows_sound,
        coalesce(d.request, case d.source_name
            {%- for source in load.sources %} when {{ literal(source.name) }} then '{{ source.get('redelivery', 'hold') }}'{% endfor %}
        end) as redelivery,
        case d.source_name
            {%- for source in load.sources %} when {{ literal(source.name) }} then {{ 1 if source.get('repeats') == 'load' else 0 }}{% endfor %}
        end as loads_repeats,
        case
            when d.state not in {{ undecided() }} or d.mends_id is not null then 0
            {%- for source in load.sources if source.get('max_rejects') is not none %}
            {%- set limit = source.max_rejects | string %}
            when d.source_name = {{ literal(source.name) }} and 100 * (d.rows_read - tally.rows_sound)
                > {{ limit[:-1] ~ ' * d.rows_read' if limit.endswith('%') else '100 * ' ~ limit }} then 1
            {%- endfor %}
            else 0
        end as is_over_limit
    from {{ load.deliveries }} d
    left join (
        select c.delivery_id, count(*) as rows_checked, count(case when {{ load.is_sound }} then 1 end) as rows_sound
        from {{ work('checked') }} c
        group by c.delivery_id
    ) tally on tally.delivery_id = d.delivery_id
    where {{ load.is_ours }}
        {{ "and d.state <> 'trial'" if not is_dry_run() }}
        {#- A delivery that another host staged a moment ago has no rows here, and waits for the next run. #}
        and (tally.delivery_id is not null or (d.state in {{ undecided() }} and d.rows_read = 0))
{% endmacro %}


{# A model that filters or joins carelessly would lose or double rows. Stop before anything is written. #}
{% macro require_every_row(load) %}
    {% set sql %}
        select min(b.delivery_id)
        from {{ work('batch') }} b
        where b.rows_checked <> case when b.is_new = 1 then b.rows_read else (
            select count(distinct r.row_id) from {{ load.rejects }} r
            where r.delivery_id = b.delivery_id and {{ is_retried() }}
        ) end
    {% endset %}
    {% set delivery = one_value(sql) %}
    {% if delivery %}
        {% do exceptions.raise_compiler_error(
            model.name ~ ' does not select each row of delivery ' ~ delivery ~ ' exactly once, so nothing was loaded. '
            ~ 'Use left joins that add no rows, and give an unwanted row a problem instead of filtering it out.'
        ) %}
    {% endif %}
{% endmacro %}


{# Whether two aliases agree in some columns of a load's table. Null equals null. #}
{% macro same_values(load, names, left, right) %}
    {% set conditions = [] %}
    {% for name in names %}
        {% set column = load.columns.get(name, {'type': '', 'nullable': true}) %}
        {% set a, b = left ~ '.' ~ name, right ~ '.' ~ name %}
        {% set equal = unpadded(a) ~ ' = ' ~ unpadded(b) if column.type.startswith('char') else a ~ ' = ' ~ b %}
        {% do conditions.append('(' ~ equal ~ ' or (' ~ a ~ ' is null and ' ~ b ~ ' is null))' if column.nullable else equal) %}
    {% endfor %}
    {{ return(conditions | join(' and ') or '1 = 1') }}
{% endmacro %}
