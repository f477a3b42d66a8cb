with judged as (
    select * from {{ ref('int_trips_judged') }}
    where month in {{ stale_months() }}
)

select
    month,
    file_key,
    outcome,
    case when departure_counts then origin_zone_number end as origin_zone_number,
    case when arrival_counts then destination_zone_number end as destination_zone_number,
    count(*) as row_count,
    sum(trips) as trips
from judged
group by all
