select
    verbs.verb,
    count(*) as frequency,
    {{ people('verbs') }} as people
from {{ ref('int_post_verbs') }} as verbs
group by verbs.verb
