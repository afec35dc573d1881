with days as (
    {{ calendar_days(
        this, var('calendar_first_day'), var('calendar_last_day'), var('fiscal_year_start_month'), var('extend_calendar')
    ) }}
)

select
    day_no as timeday,
    month_no as timemonth,
    quarter_no as timequarter,
    year_no as timeyear,
    weekday_no as timedayofweek,
    fiscal_year_no as timefiscalyear
from days
where not exists (
    select 1 from {{ this }} known
    where known.timeyear = days.year_no and known.timemonth = days.month_no and known.timeday = days.day_no
)
