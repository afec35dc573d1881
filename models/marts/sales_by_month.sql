with totals as (
    select
        calendar.timeyear as sales_year,
        calendar.timemonth as sales_month,
        divisions.divid as division_id,
        divisions.divname as division_name,
        stores.storeid as store_id,
        stores.storecity as store_city,
        items.itemcategory as item_category,
        count(*) as sales_count,
        sum(sales.salesunits) as units,
        sum(sales.salesdollar) as revenue,
        sum(sales.salescost) as cost_of_goods
    from {{ ref('sssales') }} sales
    -- An adopted table may lack its foreign keys, and a sale without its store still counts.
    left join {{ ref('sstimedim') }} calendar on sales.timeno = calendar.timeno
    left join {{ ref('ssitem') }} items on sales.itemid = items.itemid
    left join {{ ref('ssstore') }} stores on sales.storeid = stores.storeid
    left join {{ ref('ssdivision') }} divisions on stores.divid = divisions.divid
    group by
        calendar.timeyear, calendar.timemonth, divisions.divid, divisions.divname,
        stores.storeid, stores.storecity, items.itemcategory
)

select
    totals.*,
    totals.revenue - totals.cost_of_goods as margin,
    round(100 * (totals.revenue - totals.cost_of_goods) / nullif(totals.revenue, 0), 1) as margin_percent
from totals
