-- depends_on: {{ ref('fct_hires') }}
{{ unbalanced_deliveries() }}
