with trips as not materialized (
    select * from {{ ref('int_trips_judged') }}
    where outcome = 'kept'
)

select
    month,
    true as is_departure,
    origin_zone_number as zone_number,
    origin_cell_number as cell_number,
    {{ hour_of_week('departed_at') }} as hour_of_week,
    distance_metres
from trips
where departure_counts

union all

select
    month,
    false as is_departure,
    destination_zone_number as zone_number,
    destination_cell_number as cell_number,
    {{ hour_of_week('arrived_at') }} as hour_of_week,
    distance_metres
from trips
where arrival_counts
