{# Space, tab, line ends, and the no-break, thin, narrow and zero-width spaces that spreadsheets let in. #}
{% macro spaces() %}{{ return(' \u00a0\u2009\u202f\u200b\ufeff') }}{% endmacro %}

{% macro spaces_sql() %}{{ return(literal(spaces()) ~ ' || chr(9) || chr(10) || chr(13)') }}{% endmacro %}


{# Lower case, with one plain spelling for spaces, minus signs and apostrophes. The cut keeps later steps under Oracle's 4,000 bytes. #}
{% macro plain_spelling(text) -%}
    trim(translate(
        lower(case when length({{ text }}) > 200 then '?' else {{ text }} end),
        {{ literal(stand_in() ~ '\u2212\u2013\u2019') }} || {{ spaces_sql() }}, {{ literal("!--'" ~ ' ' * (spaces() | length + 3)) }}
    ))
{%- endmacro %}


{# One field of a text, trimmed, counting from 1. Pentaho's Split Fields. #}
{% macro split_field(text, separator, position) %}{{ return(tidy(nth_field(text, separator, position))) }}{% endmacro %}
