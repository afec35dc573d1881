{% set pattern = '^(.*[^, ]),? [(]([0-9.]+) ?([a-z]*)[)]' -%}
{% set quantity = {'name': 'quantity', 'header': 'The quantity in Food', 'type': 'decimal(8,2)'} -%}

with foods as (
    {{ parsed_rows(source('living', 'food')) }}
),

captured as (
    select
        {{ row_columns() }},
        {{ regex_group('food', pattern, 1) }} as food_name,
        {{ regex_group('food', pattern, 2) }} as quantity_text,
        {{ regex_group('food', pattern, 3) }} as unit,
        price,
        price_problem
    from foods
)

-- A captured group is text. This gives it a type, or a problem, as for a cell.
{{ parse_columns('select * from captured', [quantity]) }}
