{{ config(enabled='posts' in var('kinds'), materialized='view') }}

with posts as (
    select * from {{ ref('int_monthly_posts') }}
),

verdicts as (
    select * from {{ ref('int_post_verdicts') }}
)

select
    posts.content_key,
    posts.zone_number,
    posts.cell_number,
    posts.x_metres,
    posts.y_metres,
    posts.tokens,
    posts.verbs
from posts
inner join verdicts on posts.post_key = verdicts.post_key
where verdicts.outcome = 'kept'
