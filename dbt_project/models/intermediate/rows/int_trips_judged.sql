with trips as (
    select * from {{ ref('stg_trips') }}
),

ends as (
    select
        *,
        origin_zone_number is not null as departure_counts,
        -- A meter left running says nothing about when the passenger arrived.
        coalesce(
            destination_zone_number is not null and arrived_at < departed_at + interval 24 hour,
            false
        ) as arrival_counts
    from trips
)

select
    * exclude (distance_metres),
    -- A longer trip is a faulty coordinate, and would own its zone's mean.
    case when distance_metres between 1 and 200000 then distance_metres end as distance_metres,
    case
        when ends_before_start then 'ends_before_start'
        when departure_counts or arrival_counts
            then if(has_unknown_station, 'kept_with_unknown_station', 'kept')
        when has_unknown_station then 'unknown_station'
        when not (origin_is_given or destination_is_given) then 'no_place'
        when destination_zone_number is not null then 'bad_time'
        else 'outside_zones'
    end as outcome
from ends
