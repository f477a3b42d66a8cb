select
    round(x_metres / 25) * 25 as x_metres,
    round(y_metres / 25) * 25 as y_metres,
    verb,
    count(*) as frequency
from {{ ref('int_post_verbs') }}
group by all
