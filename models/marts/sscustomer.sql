{% set known = lookup(this, 'custid', 'customers.cust_id', 'known', default='customers.cust_id') -%}

with customers as (
    {{ parsed_rows(source('lists', 'customers')) }}
)

select
    {{ row_columns('customers') }},
    {{ known.key }} as custid,
    customers.cust_name as custname,
    customers.cust_phone as custphone,
    customers.cust_street as custstreet,
    customers.cust_city as custcity,
    customers.cust_state as custstate,
    customers.cust_zip as custzip,
    customers.cust_nation as custnation,
    customers.cust_id_problem,
    customers.cust_name_problem,
    customers.cust_phone_problem,
    customers.cust_street_problem,
    customers.cust_city_problem,
    customers.cust_state_problem,
    customers.cust_zip_problem,
    customers.cust_nation_problem
from customers
{{ known.join }}
