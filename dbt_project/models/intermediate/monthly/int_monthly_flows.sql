{{ config(enabled='trips' in var('kinds')) }}

with ends as (
    select * from {{ ref('int_trip_ends') }}
    where month in {{ stale_months() }}
)

select
    month,
    zone_number,
    cell_number,
    hour_of_week,
    is_departure,
    cast(count(*) as integer) as trip_ends,
    cast(count(distance_metres) as integer) as measured_trips,
    cast(sum(distance_metres) as bigint) as distance_metres
from ends
group by all
