{#
    The rows of a source that wait for a decision. Each declared column x_text comes with x, its typed value, and
    x_problem, which says why there is none.
#}
{% macro parsed_rows(raw_table) %}
    {% set source = source_settings(raw_table) %}
    {{ return(parse_columns(pending_rows(raw_table), source.columns, source)) }}
{% endmacro %}


{#
    Types the `columns` of a select: a list of {name, type, header, required}, each read from <name>_text. `settings`
    may hold date_order and decimal_mark. No text can make the result fail.

    SQL can't name a value inside an expression, so a parser is a list of steps, and each step a subquery. The first
    takes the cheap way, and the others skip the cells that it has read.
#}
{% macro parse_columns(sql, columns, settings={}) %}
    {% set parsers = [] %}
    {% for column in columns %}
        {% set type = column.get('type', 'text') %}
        {% set parser = {
            'text': text_parser, 'date': date_parser, 'day': date_part_parser, 'month': date_part_parser, 'year': date_part_parser
        }.get(type, number_parser) %}
        {% do parsers.append(dict(parser(column.name, type, settings), column=column)) %}
    {% endfor %}

    {% set layers = namespace(sql=sql) %}
    {% for depth in range(parsers | map(attribute='steps') | map('length') | max if parsers else 0) %}
        {% set layers.sql %}
select /*+ no_merge */ cells.*
            {%- for parser in parsers if depth < parser.steps | length %}
                {%- for name, expression in parser.steps[depth].items() %},
    {{ expression | trim }} as {{ name }}
                {%- endfor %}
            {%- endfor %}
from ({{ layers.sql }}) cells {{ fence() }}
        {% endset %}
    {% endfor %}
select cells.*
    {%- for parser in parsers %}
        {%- set name = parser.column.name %}
        {%- set header = parser.column.get('header', name) %},
    cast(case
        when {{ name }} is not null then null
        when {{ tidy(name ~ '_text') }} is null
            then {{ problem('missing_value', header, none, 'is empty') if parser.column.get('required', true) else 'null' }}
        {%- for condition, reason, words in parser.faults %}
        when {{ condition }} then {{ problem(reason, header, name ~ '_text', words) }}
        {%- endfor %}
    end as {{ sql_type('text') }}) as {{ name }}_problem
    {%- endfor %}
from ({{ layers.sql }}) cells
{% endmacro %}


{% macro text_parser(name, type, settings) %}
    {{ return({'steps': [{name: tidy(name ~ '_text')}], 'faults': []}) }}
{% endmacro %}
