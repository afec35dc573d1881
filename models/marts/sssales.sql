select * from {{ ref('int_sales_checked') }}  -- noqa: AM04
