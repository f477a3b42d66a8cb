select
    month,
    file_key,
    start_time as departed_at,
    end_time as arrived_at,
    ends_before_start,
    coalesce({{ exact('"count"') }}, 1) as trips,
    origin_is_unknown_station or destination_is_unknown_station as has_unknown_station,
    origin_is_given,
    origin_zone_number,
    origin_cell_number,
    destination_is_given,
    destination_zone_number,
    destination_cell_number,
    -- Whole numbers add up to the same sum in any order.
    try_cast(distance_km * 1000 as integer) as distance_metres
from {{ source('landed', 'located_trips') }}
