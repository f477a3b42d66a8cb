with trips as not materialized (
    select * from {{ ref('int_trips_judged') }}
    where not ends_before_start
),

counts as not materialized (
    select * from {{ ref('int_counts_judged') }}
    where outcome = 'kept'
),

dated_counts as not materialized (
    select * from counts
    where weekdays is null

    union all

    -- A typical day is filed under the first of its month, and stands on each of its dates.
    select counts.* replace (counts.counted_at + to_days(later.days) as counted_at)
    from counts
    cross join range(31) as later (days)
    where
        counts.weekdays is not null
        and later.days < day(last_day(counts.counted_at))
        and (counts.weekdays >> (isodow(counts.counted_at) - 1 + later.days) % 7) & 1 = 1
),

ends as not materialized (
    {% for end, direction, time in [
        ('origin', 'departure', 'departed_at'), ('destination', 'arrival', 'arrived_at')
    ] %}
        select
            month,
            {{ loop.first | lower }} as is_departure,
            {{ end }}_zone_number as zone_number,
            {{ end }}_cell_number as cell_number,
            {{ time }} as counted_at,
            trips,
            distance_metres,
            false as is_typical,
            false as stands_for_week
        from trips
        where {{ direction }}_counts

        union all

        select
            month,
            {{ loop.first | lower }} as is_departure,
            zone_number,
            cell_number,
            counted_at,
            {{ direction }}s as trips,
            null as distance_metres,
            weekdays is not null as is_typical,
            coalesce(weekdays = 127, false) as stands_for_week
        from dated_counts
        where {{ direction }}s is not null
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    *,
    {{ hour_of_week('counted_at') }} as hour_of_week
from ends
