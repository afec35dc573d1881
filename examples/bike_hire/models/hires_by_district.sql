select
    stations.district,
    count(*) as hires,
    sum(facts.km) as km,
    sum(facts.fee) as fees
from {{ ref('fct_hires') }} facts
inner join {{ ref('dim_station') }} stations on facts.start_id = stations.station_id
group by stations.district
