{#
    A problem travels as one text, reason|column|message|value, in a column whose name ends in _problem. A row with any
    problem is a reject. The message reads: <header> "<value>" <words>.
#}
{% macro problem(reason, header, value, words) %}
    {% set header = header | replace('|', '/') %}
    {% set start = reason ~ '|' ~ header ~ '|' ~ header %}
    {% if value is none %}{{ return(literal(start ~ ' ' ~ words ~ '.|')) }}{% endif %}
    {% set text = "coalesce(cast(" ~ value ~ " as " ~ sql_type('text') ~ "), '')" %}
    {{ return(
        literal(start ~ ' "') ~ " || replace(substr(" ~ text ~ ", 1, 60), '|', '/') || "
        ~ literal('" ' ~ words | replace('|', '/') ~ '.|') ~ ' || substr(' ~ text ~ ', 1, 200)'
    ) }}
{% endmacro %}


{# What every staged row carries from model to model. #}
{% macro row_columns(alias=none) %}
    {{ return(for_each((alias ~ '.' if alias else '') ~ '{0}', ['row_id', 'delivery_id', 'sheet_name', 'source_row', 'row_problem'])) }}
{% endmacro %}
