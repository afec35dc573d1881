with excel_sales as (
    {{ parsed_rows(source('units', 'excel_sales')) }}
),

access_sales as (
    {{ parsed_rows(source('units', 'access_sales')) }}
),

excel_dated as (
    select
        excel_sales.*,
        {{ date_from_parts('sold_year', 'sold_month', 'sold_day') }} as date_of_parts
    from excel_sales {{ fence() }}
)

{% set shared = ['sales_units', 'sales_dollar', 'sales_cost', 'cust_id', 'store_id', 'item_id'] -%}
{% set as_written = "sold_day || '/' || sold_month || '/' || sold_year" -%}

select
    {{ row_columns() }},
    {{ for_each('{0}, {0}_problem', shared) }},
    date_of_parts as sold_on,
    sold_day_problem,
    sold_month_problem,
    sold_year_problem,
    case
        when date_of_parts is null and sold_day + sold_month + sold_year is not null
            then {{ problem('invalid_date', 'Date', as_written, 'is not a date') }}
    end as sold_on_problem
from excel_dated
union all
select
    {{ row_columns() }},
    {{ for_each('{0}, {0}_problem', shared) }},
    sold_on,
    null as sold_day_problem,
    null as sold_month_problem,
    null as sold_year_problem,
    sold_on_problem
from access_sales
