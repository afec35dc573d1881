{# What `python -m ingest doctor` checks. This only writes SQL; it needs no connection. #}
{% macro doctor_plan() %}
    {% set loads = [] %}
    {% for node in loading_models() | sort(attribute='alias') %}
        {% set load = describe_load(node) %}
        {% if load.columns %}{% do loads.append(dict(load, repeat_columns=repeat_columns(load), model=node.name)) %}{% endif %}
    {% endfor %}
    {{ return({
        'loads': loads,
        'uses_indexes': uses_indexes(),
        'session': adapter.dispatch('session_statements')(),
        'trials': parsing_trials() + expression_trials(),
    }) }}
{% endmacro %}


{# A trial is a select, and the rows that it must give. Here each text must give a value, or else a reject's reason. #}
{% macro parsing_trials() %}
    {% set trials = [] %}
    {% for type, settings, cases in [
        ('text', {}, {'\u00a0 a b ': 'a b', '?a?': '?a?', '  ': 'missing_value'}),
        ('integer', {}, {
            '12': 12, '-7': -7, '1e3': 1000, '1,234,567': 1234567, '3.00': 3,
            '-1,234': 'ambiguous_number', '2.5': 'invalid_number', '?5': 'invalid_number', '99999999999': 'out_of_range',
        }),
        ('decimal(12,2)', {}, {
            '12.5': 12.5, '1.234,50': 1234.5, '($1,200.50)': -1200.5, '0.125': 0.13, "1'000.25": 1000.25,
            '1.2.3': 'invalid_number', '1e40': 'out_of_range',
        }),
        ('decimal(12,2)', {'decimal_mark': ','}, {'1,234': 1.23, '1.234': 1234}),
        ('date', {}, {
            '2013-02-01': '2013-02-01', '2024-02-29 13:45:00': '2024-02-29', '25/12/2013': '2013-12-25',
            'Friday, 1st Feb 2013': '2013-02-01', '20130201': '2013-02-01', '41306': '2013-02-01',
            '01/02/2013': 'ambiguous_date', '2023-02-29': 'invalid_date',
        }),
        ('date', {'date_order': 'mdy'}, {'01/02/13': '2013-01-02'}),
        ('month', {}, {'02': 2, 'September': 9, 'Smarch': 'invalid_date'}),
        ('year', {}, {'2013': 2013, '13': 2013, '2,013': 2013}),
    ] %}
        {% set cells %}
            {%- for text in cases %}
            {{ 'union all' if not loop.first }}
            select {{ loop.index }} as n, cast({{ literal(text) }} as {{ sql_type('text') }}) as cell_text{{ from_nothing() }}
            {%- endfor %}
        {% endset %}
        {% set sql %}
            select {{ date_text('cell') if type == 'date' else 'cell' }} as cell, {{ nth_field('cell_problem', '|', 1) }} as reason
            from ({{ parse_columns(cells, [{'name': 'cell', 'type': type}], settings) }}) parsed
            order by n
        {% endset %}
        {% do trials.append({'macro': 'parse_columns, as ' ~ type, 'sql': sql, 'cases': cases}) %}
    {% endfor %}
    {{ return(trials) }}
{% endmacro %}


{% macro expression_trials() %}
    {% set trials = [] %}
    {% set padded = "cast('C1' as " ~ sql_type('char(8)') ~ ')' %}
    {% for macro, expression, expected in [
        ('split_field', split_field("'a; b ;c'", ';', 2), 'b'),
        ('split_field', split_field("'a;;c'", ';', 2), none),
        ('split_field', split_field("'a--b'", '--', 2), 'b'),
        ('split_field', split_field("'a;b'", ';', 3), none),
        ('regex_group', regex_group("'Order 66-B'", '([0-9]+)-([A-Z])', 2), 'B'),
        ('regex_group', regex_group("'none'", '([0-9]+)'), none),
        ('replace_all', replace_all("'a1b22'", '([0-9]+)', '<\\1>'), 'a<1>b<22>'),
        ('format_number', format_number('-1234.5', thousands=','), '-1,234.50'),
        ('format_number', format_number('0.125', decimal_mark=',', thousands='.'), '0,13'),
        ('date_from_parts', date_text(date_from_parts('2024', '2', '29')), '2024-02-29'),
        ('integers', '(select sum(n) from ' ~ integers(4) ~ ' counted)', 10),
        ('in_byte_order', 'case when ' ~ in_byte_order("'Z'") ~ ' < ' ~ in_byte_order("'a'") ~ ' then 1 end', 1),
        ('unpadded', 'case when ' ~ unpadded(padded) ~ " = trim('C1') and 'c' <> trim('C') then 1 end", 1),
    ] %}
        {% do trials.append({
            'macro': macro, 'sql': 'select ' ~ expression ~ ' as cell' ~ from_nothing(), 'cases': {expression.split() | join(' '): expected}
        }) %}
    {% endfor %}
    {{ return(trials) }}
{% endmacro %}
