with posts as not materialized (
    select * from {{ ref('int_sound_posts') }}
    where month in {{ stale_months() }} and tokens != ''
),

fitted as not materialized (
    {{ in_window('posts', 'fitted_posts') }}
),

analysis as (
    select * from {{ source('window', 'analysis_window') }}
),

turns as (
    select
        content_key,
        row_number() over (partition by zone_number order by content_key) as turn
    from fitted
),

-- Zones take turns until the budget is spent, so only the busiest ones lose posts.
chosen as (
    select content_key
    from turns
    order by turn, content_key
    limit (select nullif(analysis.max_posts, 0) from analysis)
)

select * from fitted
where content_key in (select chosen.content_key from chosen)
