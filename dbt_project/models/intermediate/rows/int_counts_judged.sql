select
    *,
    case
        when days is null then 'unknown_day_type'
        when days = 0 then 'unused_day_type'
        when zone_number is not null then 'kept'
        when is_unknown_station then 'unknown_station'
        when not is_given then 'no_place'
        else 'outside_zones'
    end as outcome
from {{ ref('stg_counts') }}
