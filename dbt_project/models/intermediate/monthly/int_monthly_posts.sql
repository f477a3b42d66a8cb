with posts as (
    select * from {{ ref('stg_posts') }}
    where month in {{ stale_months() }}
)

select
    *,
    hash(file_key, line) as post_key,
    -- Orders posts the same way, however they are spread over files.
    hash(posted_at, point_key, text_key, user_key) as content_key,
    case
        when x_metres is null then 'no_place'
        when zone_number is null then 'outside_zones'
        when is_advert then 'advert'
        when is_template then 'template'
        when text_length = 0 then 'empty_text'
        else 'kept'
    end as outcome
from posts
