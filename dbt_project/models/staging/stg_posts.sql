{{ config(enabled='posts' in var('kinds')) }}

select
    month,
    file_key,
    line,
    time as posted_at,
    nullif(hash("user"), hash(null)) as user_key,
    hash(lon, lat) as point_key,
    zone_number,
    cell_number,
    x_metres,
    y_metres,
    text_key,
    text_length,
    opening_key,
    is_advert,
    is_template,
    tokens,
    verbs,
    topics
from {{ source('landed', 'located_posts') }}
