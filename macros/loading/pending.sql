{# The states of a delivery that has not been loaded yet. A trial is staged for a dry run. #}
{% macro undecided() %}{{ return("('staged', 'trial', 'held')") }}{% endmacro %}


{# Whether the reject r is tried again by every run. #}
{% macro is_retried() %}r.closed_by is null and r.reason <> 'already_settled'{% endmacro %}


{# The raw rows that wait for a decision: all those of undecided deliveries, and the open rejects of the others. #}
{% macro pending_rows(raw_table) %}
    {%- set source_name = literal(source_settings(raw_table).name) -%}
    {%- set scans = scans_raw_table(source_name) -%}
    {%- set open_rejects -%}
        select r.row_id
        from {{ log_table('rejects') }} r
        inner join {{ log_table('deliveries') }} d on d.delivery_id = r.delivery_id
        where {{ is_retried() }}
            and d.source_name = {{ source_name }} and d.state not in {{ undecided() }}
    {%- endset %}
    select staged.*
    from {{ log_table('deliveries') }} d
    inner join {{ raw_table }} staged
    {%- if scans %} on staged.delivery_id = d.delivery_id
    {%- else %} on staged.row_id between d.delivery_id * {{ rows_per_delivery() }} and (d.delivery_id + 1) * {{ rows_per_delivery() }} - 1
    {%- endif %}
    where d.source_name = {{ source_name }} and d.state in {{ undecided() }}
    union all
    select staged.* from {{ raw_table }} staged where {{ 'staged.row_id in (' ~ open_rejects ~ ')' if scans else among('staged.row_id', open_rejects) }}
{% endmacro %}


{# A loading model, with the sources that feed it and the condition that picks their deliveries from the alias d. #}
{% macro describe_own_load() %}
    {% set load = describe_load(graph.nodes[model.unique_id]) %}
    {% set sources = ingest_sources() | selectattr('id', 'in', feeding_sources(model)) | list %}
    {% for other in loading_models() if other.unique_id != model.unique_id %}
        {% for source in sources | selectattr('id', 'in', feeding_sources(other)) %}
            {% do exceptions.raise_compiler_error(
                source.name ~ ' feeds both ' ~ model.name ~ ' and ' ~ other.name
                ~ '. A delivery has one outcome, so load it into one table and build the other from that.'
            ) %}
        {% endfor %}
    {% endfor %}
    {% do load.update(
        sources=sources,
        is_ours="d.source_name in ('" ~ sources | map(attribute='name') | join("', '") ~ "')",
        deliveries=log_table('deliveries'),
        rejects=log_table('rejects'),
    ) %}
    {{ return(load) }}
{% endmacro %}


{% macro has_pending_work(load) %}
    {% set sql %}
        select count(*)
        from {{ load.deliveries }} d
        where {{ load.is_ours }} and (
            d.state in {{ undecided() }}
            or (d.request = 'undo' and d.state <> 'undone')
            or d.delivery_id in (select r.delivery_id from {{ load.rejects }} r where {{ is_retried() }})
        )
    {% endset %}
    {{ return(one_value(sql) > 0) }}
{% endmacro %}


{# One load at a time: the row stays locked until the transaction ends or its process dies. #}
{% macro lock_loads() %}
    {% do run_sql('update ' ~ log_table('settings') ~ " set setting_value = 'yes' where setting = 'load'") %}
{% endmacro %}
