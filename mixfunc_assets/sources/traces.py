"""Trips from taxis' GPS traces: each run of fixes with the occupied flag set is one."""

from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import pyarrow as pa

from mixfunc_assets import months

# Only a run with a vacant fix just before and after it was seen whole.
_TRIPS = """
with fixes as (
    select vehicle, time, bool_or(occupied) as occupied, min((lon, lat)) as place
    from read_parquet($files)
    where time between $start - interval 1 day and $end + interval 1 day and not isnan(lon)
    group by vehicle, time
),
steps as (
    select
        *,
        time - lag(time) over ride <= $gap as follows,
        lag(occupied) over ride as was,
        lead(occupied) over ride as will_be,
        greatest(time - lag(time) over ride, lead(time) over ride - time) as around
    from fixes
    window ride as (partition by vehicle order by time)
),
-- A flag that differs for a single fix, within a minute of both others, is a loose contact.
steady as (
    select
        vehicle, time, place, follows,
        if(was = will_be and around <= interval 1 minute, was, occupied) as occupied
    from steps
),
switches as (
    select *, lag(occupied) over (partition by vehicle order by time) as was
    from steady
    qualify occupied is distinct from was
),
rides as (
    select
        time as start_time, lead(time) over ride as end_time,
        place as origin, lead(place) over ride as destination
    from switches
    window ride as (partition by vehicle order by time)
    qualify occupied and not was and follows and lead(follows) over ride
)
select
    row_number() over (order by start_time, end_time, origin, destination) as line,
    start_time, end_time, false as ends_before_start, null::double as distance_km,
    null::varchar as origin_zone, null::varchar as destination_zone,
    null::varchar as origin_station, null::varchar as destination_station, null::double as count,
    origin[1] as origin_lon, origin[2] as origin_lat,
    destination[1] as destination_lon, destination[2] as destination_lat
from rides
where start_time >= $start and start_time < $end
    and end_time - start_time between interval 1 minute and interval 12 hour
order by line
"""


def trips_of_month(files: list[Path], month: str, spill: Path) -> pa.Table:
    """The trips that begin in `month`. `files` hold its fixes and those of adjacent months."""
    start, end = (datetime.fromisoformat(f"{m}-01") for m in (month, months.shift(month, 1)))
    parameters = {
        "files": list(map(str, files)),
        "start": start,
        "end": end,
        "gap": timedelta(minutes=30),
    }
    with duckdb.connect(
        config={"memory_limit": "1500MB", "temp_directory": str(spill)}
    ) as connection:
        return connection.sql(_TRIPS, params=parameters).to_arrow_table()
