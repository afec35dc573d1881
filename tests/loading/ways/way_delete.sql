select code from {{ target.schema }}.arriving
