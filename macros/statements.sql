{# Runs one statement in the model's transaction. #}
{% macro run_sql(sql) %}{% do adapter.execute(sql, auto_begin=true) %}{% endmacro %}

{% macro one_row(sql) %}{{ return(adapter.execute(sql, auto_begin=true, fetch=true)[1].rows[0]) }}{% endmacro %}

{% macro one_value(sql) %}{{ return(one_row(sql)[0]) }}{% endmacro %}

{# 'a.x, a.y' from 'a.{0}' and [x, y]. #}
{% macro for_each(template, names, separator=', ') %}
    {% set parts = [] %}
    {% for name in names %}{% do parts.append(template.replace('{0}', name)) %}{% endfor %}
    {{ return(parts | join(separator)) }}
{% endmacro %}

{# A model's own schema is used as it is: on Oracle a schema is a user, and dbt's prefixed name would not exist. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}
