select
    shop.user_id,
    shop.user_name,
    shop.email,
    crm.plan_name
from {{ ref('shop_users') }} shop
left join {{ ref('crm_users') }} crm on lower(shop.email) = lower(crm.email)
