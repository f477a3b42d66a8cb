{{ config(enabled='posts' in var('kinds')) }}

with verbs as (
    select
        zone_number,
        unnest(string_split(verbs, ' ')) as verb
    from {{ ref('int_kept_posts') }}
    where verbs != ''
),

zones as (
    select * from {{ source('landed', 'zone_shapes') }}
)

select
    zones.zone_id,
    verbs.verb,
    count(*) as frequency
from verbs
inner join zones on verbs.zone_number = zones.zone_number
group by zones.zone_id, verbs.verb
