{# Macros of dbt-oracle that this project replaces. #}

{# dbt-oracle widens a column by replacing it, which drops its foreign key. Only a snapshot's is widened, and in place. #}
{% macro oracle__alter_column_type(relation, column_name, new_column_type) %}
    {% set snapshots = graph.nodes.values() | selectattr('resource_type', 'eq', 'snapshot') | map(attribute='relation_name') %}
    {% if relation | string | lower in snapshots | map('lower') %}
        {% set width = modules.re.findall('[0-9]+', new_column_type)[-1] %}
        {% do run_sql('alter table ' ~ relation ~ ' modify (' ~ column_name ~ ' varchar2(' ~ width ~ ' char))') %}
    {% else %}
        {% do log(relation ~ '.' ~ column_name ~ ' keeps its type; dbt asked for ' ~ new_column_type) %}
    {% endif %}
{% endmacro %}


{# dbt-oracle files tables under the server's DB_NAME, and so finds none when the profile's `database` is another. #}
{% macro oracle__list_relations_without_caching(schema_relation) %}
    {% set relations = [] %}
    {% for _, name, schema, kind in dbt.oracle__list_relations_without_caching(schema_relation) %}
        {% do relations.append((target.database | upper, name, schema, kind)) %}
    {% endfor %}
    {{ return(relations) }}
{% endmacro %}


{# dbt's own has no FROM. #}
{% macro oracle__collect_freshness_custom_sql(source, loaded_at_query) %}
    {% call statement('freshness', fetch_result=true, auto_begin=false) %}
        select ({{ loaded_at_query }}
        ) as max_loaded_at, {{ utc_now() }} as snapshotted_at from dual
    {% endcall %}
    {{ return(load_result('freshness')) }}
{% endmacro %}
