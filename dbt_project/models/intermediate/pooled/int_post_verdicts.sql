{{ config(enabled='posts' in var('kinds')) }}

with posts as (
    {{ in_window(ref('int_monthly_posts')) }}
),

analysis as (
    select * from {{ source('window', 'analysis_window') }}
),

default_points as (
    select * from {{ ref('int_default_points') }}
),

by_point as (
    select
        posts.month,
        posts.file_key,
        posts.post_key,
        posts.content_key,
        posts.posted_at,
        posts.user_key,
        posts.opening_key,
        posts.zone_number,
        posts.cell_number,
        -- Short texts ("good night") repeat by chance, unless time and place repeat too.
        case when posts.text_length > 10 then hash(posts.text_key) else posts.content_key end
            as copy_key,
        case
            when posts.outcome != 'kept' then posts.outcome
            when default_points.point_key is not null then 'default_point'
        end as rejection
    from posts
    left join default_points
        on posts.file_key = default_points.file_key and posts.point_key = default_points.point_key
),

originals as (
    select min_by(post_key, (posted_at, content_key, post_key)) as post_key
    from by_point
    where rejection is null
    group by copy_key
),

by_copy as (
    select
        by_point.* exclude (rejection),
        coalesce(by_point.rejection, case when originals.post_key is null then 'duplicate' end)
            as rejection
    from by_point
    left join originals on by_point.post_key = originals.post_key
),

-- Apps and advertisers that no word list knows give themselves away by how their posts open.
openings as (
    select
        opening_key,
        count(*) as posts,
        row_number() over (order by count(*) desc) as place
    from by_copy
    where rejection is null and opening_key is not null
    group by opening_key
),

-- Where many openings are as common, that is how people write.
template_openings as (
    select opening_key
    from openings
    where (select analysis.reject_templates from analysis)
    qualify posts >= greatest(
        25, 0.002 * sum(posts) over (), 3 * max(case when place = 20 then posts end) over ()
    )
),

by_opening as (
    select
        by_copy.* exclude (rejection),
        coalesce(
            by_copy.rejection, case when templates.opening_key is not null then 'template' end
        ) as rejection
    from by_copy
    left join template_openings as templates on by_copy.opening_key = templates.opening_key
),

prolific as (
    select post_key
    from by_opening
    where
        rejection is null
        and user_key is not null
        and (select analysis.posts_per_user > 0 from analysis)
    qualify
        greatest(
            row_number() over (partition by user_key, zone_number order by content_key),
            row_number() over (partition by user_key, cell_number order by content_key)
        )
        > (select analysis.posts_per_user from analysis)
)

select
    by_opening.month,
    by_opening.file_key,
    by_opening.post_key,
    coalesce(
        by_opening.rejection,
        case when prolific.post_key is null then 'kept' else 'prolific_user' end
    ) as outcome
from by_opening
left join prolific on by_opening.post_key = prolific.post_key
