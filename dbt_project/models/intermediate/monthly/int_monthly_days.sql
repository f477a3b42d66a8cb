with ends as (
    select * from {{ ref('int_trip_ends') }}
    where month in {{ stale_months() }}
),

directions as (
    select
        month,
        cast(counted_at as date) as date,
        zone_number,
        is_departure,
        sum(trips) as trips,
        bit_or(1 << cast(hour(counted_at) as integer)) as hours,
        bool_or(is_typical) as is_typical,
        bool_or(stands_for_week) as stands_for_week
    from ends
    group by all
)

select
    month,
    date,
    zone_number,
    {{ exact('sum(if(is_departure, trips, 0))') }} as departures,
    {{ exact('sum(if(is_departure, 0, trips))') }} as arrivals,
    bit_or(if(is_departure, hours, 0)) as departure_hours,
    bit_or(if(is_departure, 0, hours)) as arrival_hours,
    bool_or(is_typical) as is_typical,
    bool_or(stands_for_week) as stands_for_week
from directions
group by all
