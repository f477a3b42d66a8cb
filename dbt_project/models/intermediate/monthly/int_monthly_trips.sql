with judged as (
    select
        month,
        file_key,
        outcome,
        trips,
        case when departure_counts then origin_zone_number end as origin_zone_number,
        case when arrival_counts then destination_zone_number end as destination_zone_number
    from {{ ref('int_trips_judged') }}
    where month in {{ stale_months() }}
)

select
    month,
    file_key,
    outcome,
    origin_zone_number,
    destination_zone_number,
    count(*) as row_count,
    sum(trips) as trips
from judged
-- Apart, or each daily file would repeat every pair of zones.
group by
    grouping sets (
        (month, file_key, outcome),
        (month, outcome, origin_zone_number, destination_zone_number)
    )
