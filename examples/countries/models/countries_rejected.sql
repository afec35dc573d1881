select
    country_id,
    country_name
from {{ ref('countries_judged') }}
where verdict = 'rejected'
