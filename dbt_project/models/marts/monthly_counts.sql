with outcomes as (
    select
        source,
        month,
        file_key,
        outcome,
        row_count,
        trips
    from ({{ in_window(ref('int_monthly_outcomes')) }})
    where source != 'posts'

    union all

    -- Posts are judged once more, among the others in the window.
    select
        'posts' as source,
        posts.month,
        posts.file_key,
        coalesce(rejected.outcome, posts.outcome) as outcome,
        1 as row_count,
        null as trips
    from ({{ in_window(ref('int_monthly_posts')) }}) as posts
    left join {{ ref('int_rejected_posts') }} as rejected on posts.post_key = rejected.post_key
)

select
    source,
    month,
    file_key,
    outcome,
    cast(sum(row_count) as bigint) as row_count,
    cast(sum(trips) as double) as trips
from outcomes
group by source, month, file_key, outcome
