select
    month,
    file_key,
    time as counted_at,
    weekdays,
    days,
    is_given,
    is_unknown_station,
    zone_number,
    cell_number,
    {{ exact('departures') }} as departures,
    {{ exact('arrivals') }} as arrivals
from {{ source('landed', 'located_counts') }}
