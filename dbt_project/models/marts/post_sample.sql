select
    posts.content_key,
    zones.zone_id,
    posts.tokens,
    posts.verbs,
    -- As text, since pandas rounds whole numbers that have gaps.
    cast(posts.user_key as varchar) as author,
    -- Of a venue's size, whatever the size of the cells.
    hash(floor(posts.x_metres / 500), floor(posts.y_metres / 500)) as square
from {{ ref('int_sampled_posts') }} as posts
inner join {{ source('landed', 'zone_shapes') }} as zones on posts.zone_number = zones.zone_number
