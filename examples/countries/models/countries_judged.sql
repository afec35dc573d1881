select
    country_id,
    country_name,
    case when country_name like 'S%' then 'passed' else 'rejected' end as verdict
from {{ ref('all_countries') }}
