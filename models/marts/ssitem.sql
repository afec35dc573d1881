{% set known = lookup(this, 'itemid', 'items.item_id', 'known', default='items.item_id') -%}

with items as (
    {{ parsed_rows(source('lists', 'items')) }}
)

select
    {{ row_columns('items') }},
    {{ known.key }} as itemid,
    items.item_name as itemname,
    items.item_brand as itembrand,
    items.item_category as itemcategory,
    items.item_unit_price as itemunitprice,
    items.item_id_problem,
    items.item_name_problem,
    items.item_brand_problem,
    items.item_category_problem,
    items.item_unit_price_problem
from items
{{ known.join }}
