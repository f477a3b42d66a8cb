{{ config(materialized='view') }}

select
    content_key,
    user_key,
    zone_number,
    cell_number,
    x_metres,
    y_metres,
    unnest(string_split(verbs, ' ')) as verb
from {{ ref('int_kept_posts') }}
where verbs != ''
