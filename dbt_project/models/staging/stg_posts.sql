{{ config(enabled='posts' in var('kinds')) }}

select
    posts.month,
    posts.file_key,
    posts.line,
    posts.time as posted_at,
    nullif(hash(posts.user), hash(null)) as user_key,
    hash(posts.lon, posts.lat) as point_key,
    posts.zone_number,
    posts.cell_number,
    posts.x_metres,
    posts.y_metres,
    posts.text_key,
    posts.text_length,
    posts.opening_key,
    posts.is_advert,
    posts.is_template,
    posts.tokens,
    posts.verbs,
    posts.topics
from {{ source('landed', 'located_posts') }} as posts
