-- Which zones serve one function by day and another at night? Shares of the activity.
-- The most different come first: share_in_common is 1 where day and night have the same mix.
with halves as (
    select
        zone_id,
        function,
        sum(trip_ends) filter (where daypart in ('weekday_day', 'weekend_day')) as by_day,
        sum(trip_ends) filter (where daypart in ('weekday_night', 'weekend_night')) as at_night
    from zone_daypart_functions
    group by zone_id, function
),

shares as (
    select
        zone_id,
        function,
        by_day / nullif(sum(by_day) over (partition by zone_id), 0) as day_share,
        at_night / nullif(sum(at_night) over (partition by zone_id), 0) as night_share
    from halves
)

select
    zones.zone_id,
    zones.name,
    arg_max(shares.function, shares.day_share) as day_function,
    round(max(shares.day_share), 2) as day_share,
    arg_max(shares.function, shares.night_share) as night_function,
    round(max(shares.night_share), 2) as night_share,
    round(sum(least(shares.day_share, shares.night_share)), 2) as share_in_common
from shares
inner join zones on shares.zone_id = zones.zone_id
where shares.day_share is not null and shares.night_share is not null
group by zones.zone_id, zones.name
order by share_in_common, zones.zone_id
