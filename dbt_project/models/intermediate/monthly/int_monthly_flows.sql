-- Month by month: grouping a large city's year at once outgrows the memory limit.
{% for month in stale_month_list() %}
    select
        month,
        zone_number,
        cell_number,
        hour_of_week,
        is_departure,
        cast(count(*) as integer) as trip_ends,
        cast(count(distance_metres) as integer) as measured_trips,
        cast(sum(distance_metres) as bigint) as distance_metres
    from {{ ref('int_trip_ends') }}
    where month = '{{ month }}'
    group by all
    {% if not loop.last %}union all{% endif %}
{% endfor %}
