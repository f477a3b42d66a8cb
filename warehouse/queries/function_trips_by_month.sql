-- How many trip ends does each function make, month by month? For one zone, --set zone=ID.
with totals as (
    select
        month,
        function,
        sum(trip_ends) as trip_ends
    from zone_function_trips
    where zone_id = coalesce(getvariable('zone'), zone_id)
    group by month, function
)

select
    month,
    function,
    cast(trip_ends as bigint) as trip_ends,
    round(trip_ends / nullif(sum(trip_ends) over (partition by month), 0), 3) as share
from totals
order by month, function
