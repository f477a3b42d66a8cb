select
    zones.zone_id,
    verbs.verb,
    count(*) as frequency,
    {{ people('verbs') }} as people
from {{ ref('int_post_verbs') }} as verbs
inner join {{ source('landed', 'zone_shapes') }} as zones on verbs.zone_number = zones.zone_number
group by zones.zone_id, verbs.verb
