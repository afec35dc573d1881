{#
    A seed with `meta.fills` is sample data for a loading model's table. It gets no table of its own, and its rows go in
    only where the sample is wanted and the star holds nothing else. Other seeds are dbt's business.
#}
{% materialization seed, default %}
    {% set fills = config.meta_get('fills') %}
    {% if not fills %}{{ return(dbt.materialization_seed_default()) }}{% endif %}

    {% set load, rows = describe_load(model_named(fills)), load_agate_table() %}
    {% do store_result('agate_table', response='OK', agate_table=rows) %}
    {% call statement() %}
        update {{ log_table('settings') }}
        set setting_value = case
            {%- for seed in graph.nodes.values() if 'fills' in seed.config.meta %}
            {%- set filled = model_named(seed.config.meta.fills) %}
            when exists (select 1 from {{ relation_in(filled.schema, filled.alias) }}) then 'declined'
            {%- endfor %}
            else 'filling'
        end
        where setting = 'sample' and setting_value = 'wanted'
    {% endcall %}
    {% set is_wanted = one_value('select count(*) from ' ~ log_table('settings') ~ " where setting = 'sample' and setting_value = 'filling'"
        ~ ' and not exists (select 1 from ' ~ load.table ~ ')') %}
    {% if is_wanted %}
        {% call statement() %}
            insert into {{ load.table }} ({{ rows.column_names | join(', ') }})
            {%- for row in rows %}
            {{ 'union all ' if not loop.first }}select {% for cell in row -%}
                {{ cell if load.columns[rows.column_names[loop.index0]].type.startswith(('int', 'dec')) else literal(cell) }}{{ ', ' if not loop.last }}
            {%- endfor %}{{ from_nothing() }}
            {%- endfor %}
        {% endcall %}
    {% endif %}
    {% do adapter.commit() %}
    {% call noop_statement('main', 'INSERT ' ~ rows | length if is_wanted else 'LEFT ALONE') %}{% endcall %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
