-- Rows read = loaded + unchanged + rejected + held, for every delivery.
-- depends_on: {{ ref('sssales') }}
{{ unbalanced_deliveries() }}
