select
    moments.label,
    versions.itemunitprice
from {{ target.schema }}.moments moments
{{ lookup_as_of(ref('item_history'), 'itemid', 'moments.itemid', 'moments.moment', 'versions') }}
