with judged as (
    select * from {{ ref('int_monthly_outcomes') }}
),

outcomes as (
    select
        source,
        month,
        outcome,
        coalesce(trips, row_count) as amount
    from judged

    union all

    -- A row without a readable time counts against the month that most of its file is in.
    select
        source,
        arg_max(month, case when month is not null then row_count end)
            over (partition by source, file) as month,
        outcome,
        if(month is null, {{ exact('coalesce(trips, row_count)') }}, 0) as amount
    from {{ source('landed', 'source_files') }}
    where (outcome = 'read' or month is null) and source in (select judged.source from judged)
),

totals as (
    select
        source,
        cast(month || '-01' as date) as first_day,
        sum(if(outcome like 'kept%', amount, 0)) as kept,
        sum(if(outcome like 'kept%', 0, amount)) as rejected
    from outcomes
    where month is not null
    group by source, month
),

-- A month without any file is the thinnest of all.
calendar as (
    select
        source,
        cast(unnest(generate_series(min(first_day), max(first_day), interval 1 month)) as date)
            as first_day
    from totals
    group by source
),

months as (
    select
        calendar.source,
        calendar.first_day,
        coalesce(totals.kept, 0) as kept,
        coalesce(totals.rejected, 0) as rejected,
        totals.rejected / nullif(totals.kept + totals.rejected, 0) as rejected_share
    from calendar
    left join totals on calendar.source = totals.source and calendar.first_day = totals.first_day
),

compared as (
    select
        *,
        quantile_disc(kept, 0.5) over neighbours as usual_kept,
        median(rejected_share) over neighbours as usual_rejected_share
    from months
    window neighbours as (
        partition by source order by first_day
        rows between 2 preceding and 2 following exclude current row
    )
)

select
    source,
    strftime(first_day, '%Y-%m') as month,
    cast(kept as bigint) as kept,
    cast(rejected as bigint) as rejected,
    coalesce(kept < 0.4 * usual_kept and usual_kept >= 50, false) as is_thin,
    coalesce(rejected_share > usual_rejected_share + 0.15 and rejected >= 20, false)
        as has_jump_in_rejections
from compared
