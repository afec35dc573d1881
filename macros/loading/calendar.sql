{#
    One row per day from `first_day` to `last_day`, for the model `table` that it fills. A fiscal year is named for the
    calendar year in which it ends. Weekday 1 is Sunday.

    It yields rows only for a table that this project made and fills itself, or when `extend` asks for it. The table
    stays empty until there is something to load, so that its owner may fill it first.
#}
{% macro calendar_days(table, first_day, last_day, fiscal_start_month=1, extend=false) %}
    {%- set first, last = modules.datetime.date.fromisoformat(first_day | string), modules.datetime.date.fromisoformat(last_day | string) %}
    {%- set name = table.identifier | lower %}
select
    calendar_date,
    day_no,
    month_no,
    cast(floor((month_no + 2) / 3) as integer) as quarter_no,
    year_no,
    weekday_no,
    year_no + case when month_no >= {{ fiscal_start_month if fiscal_start_month > 1 else 13 }} then 1 else 0 end as fiscal_year_no
from (
    {%- set day = "date '" ~ first ~ "' + (days.n - 1)" %}
    select
        {{ day }} as calendar_date,
        {%- for part in ['day', 'month', 'year'] %}
        cast(extract({{ part }} from {{ day }}) as integer) as {{ part }}_no,
        {%- endfor %}
        mod(days.n + {{ first.isoweekday() + 6 }}, 7) + 1 as weekday_no
    from {{ integers((last - first).days + 1) }} days
) calendar
    {%- if not extend %}
where {{ has_setting('created ' ~ name) }} and (
    {{ has_setting('filled ' ~ name) }}
    or (not exists (select 1 from {{ table }}) and exists (select 1 from {{ log_table('deliveries') }}))
)
    {%- endif %}
{% endmacro %}
