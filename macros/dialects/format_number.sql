{# A number as text with fixed decimals, such as 1,234.50. Pentaho's number format masks. #}
{% macro format_number(number, decimals=2, decimal_mark='.', thousands='') %}
    {%- set rounded = 'round(' ~ number ~ ', ' ~ decimals ~ ')' -%}
    translate(
        {{ adapter.dispatch('grouped_number')(rounded, decimals) }},
        '0.,', {{ literal('0' ~ decimal_mark ~ thousands) }}
    )
{%- endmacro %}

{% macro default__grouped_number(number, decimals) -%}
    to_char({{ number }}, 'FM999,999,999,999,999,999,990{{ '.' if decimals }}{{ '0' * decimals }}')
{%- endmacro %}

{# DuckDB's format() goes through a float, so the whole part and the decimals are written apart. #}
{% macro duckdb__grouped_number(number, decimals) -%}
    {%- set text = 'cast(cast(abs(' ~ number ~ ') as decimal(38, ' ~ decimals ~ ')) as varchar)' -%}
    case when {{ number }} < 0 then '-' else '' end || format('{:,}', cast(trunc(abs({{ number }})) as hugeint))
    {%- if decimals %} || right({{ text }}, {{ decimals + 1 }}){% endif %}
{%- endmacro %}
