select code, price from {{ target.schema }}.arriving
