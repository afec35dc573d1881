-- `python -m ingest status` says why a delivery is held, and which command settles it.
-- depends_on: {{ ref('sales_rejects') }}
{{ config(tags=['held']) }}

select
    delivery_id,
    file_name,
    hold_reason
from {{ log_table('deliveries') }}
where state = 'held'
