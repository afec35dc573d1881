{# Space, tab, line ends, and the no-break, thin, narrow and zero-width spaces that spreadsheets let in. #}
{% macro spaces() %}{{ return(' \u00a0\u2009\u202f\u200b\ufeff') }}{% endmacro %}

{% macro spaces_sql() %}{{ return(literal(spaces()) ~ ' || chr(9) || chr(10) || chr(13)') }}{% endmacro %}


{# A text without its outer spaces, and null when nothing else is there. #}
{% macro tidy(text) %}{{ return(adapter.dispatch('tidy')(text)) }}{% endmacro %}

{% macro default__tidy(text) -%}
    {#- Most cells start and end with a printable ASCII character, which is far cheaper to see than to trim. -#}
    case when ascii({{ text }}) between 33 and 126 and ascii(right({{ text }}, 1)) between 33 and 126 then {{ text }}
        else nullif(ltrim(rtrim({{ text }}, {{ spaces_sql() }}), {{ spaces_sql() }}), '') end
{%- endmacro %}

{% macro oracle__tidy(text) -%}
    {%- set blanks = 'replace(' ~ spaces_sql() ~ ', ' ~ literal(stand_in()) ~ ')' -%}
    ltrim(rtrim({{ text }}, {{ blanks }}), {{ blanks }})
{%- endmacro %}

{# An Oracle without Unicode turns this, and every other character that it lacks, into a question mark. #}
{% macro stand_in() %}{{ return('\ufffd') }}{% endmacro %}


{# Lower case, with one plain spelling for spaces, minus signs and apostrophes. The cut keeps later steps under Oracle's 4,000 bytes. #}
{% macro plain_spelling(text) -%}
    trim(translate(
        lower(case when length({{ text }}) > 200 then '?' else {{ text }} end),
        {{ literal(stand_in() ~ '\u2212\u2013\u2019') }} || {{ spaces_sql() }}, {{ literal("!--'" ~ ' ' * (spaces() | length + 3)) }}
    ))
{%- endmacro %}


{# One field of a text, trimmed, counting from 1. Pentaho's Split Fields. #}
{% macro split_field(text, separator, position) %}{{ return(tidy(nth_field(text, separator, position))) }}{% endmacro %}
