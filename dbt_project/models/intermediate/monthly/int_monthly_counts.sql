select
    month,
    file_key,
    outcome,
    count(*) as row_count,
    sum((coalesce(departures, 0) + coalesce(arrivals, 0)) * greatest(days, 1)) as trips
from {{ ref('int_counts_judged') }}
where month in {{ stale_months() }}
group by all
