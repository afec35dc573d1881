{{ config(materialized='incremental', incremental_strategy='append', full_refresh=false) }}

-- The peers' loaders have already turned whatever is no number into null.
with sales as (
    select distinct
        cast(staged.salesunits as integer) as salesunits,
        cast(staged.salesdollar as decimal(12, 2)) as salesdollar,
        cast(staged.salescost as decimal(12, 2)) as salescost,
        customers.custid,
        items.itemid,
        stores.storeid,
        days.timeno
    from staging.sales as staged
    inner join sscustomer as customers on cast(staged.custid as bpchar) = customers.custid
    inner join ssitem as items on cast(staged.itemid as bpchar) = items.itemid
    inner join ssstore as stores on cast(staged.storeid as bpchar) = stores.storeid
    inner join sstimedim as days
        on staged.day = days.timeday and staged.month = days.timemonth and staged.year = days.timeyear
    where staged.salesunits is not null and staged.salesdollar is not null and staged.salescost is not null
)

select
    nextval('sssalesnoseq') as salesno,
    sales.*
from sales
where not exists (
    select 1
    from {{ this }} as loaded
    where loaded.salesunits = sales.salesunits
        and loaded.salesdollar = sales.salesdollar
        and loaded.salescost = sales.salescost
        and loaded.custid = sales.custid
        and loaded.itemid = sales.itemid
        and loaded.storeid = sales.storeid
        and loaded.timeno = sales.timeno
)
