with flows as (
    {{ in_window(ref('int_monthly_flows')) }}
),

zones as (
    select * from {{ source('landed', 'zone_shapes') }}
),

totals as (
    select
        zone_number,
        hour_of_week,
        sum(trip_ends) filter (where is_departure) as departures,
        sum(trip_ends) filter (where not is_departure) as arrivals
    from flows
    group by zone_number, hour_of_week
),

hours as (
    select unnest(range(168)) as hour_of_week
)

select
    zones.zone_id,
    cast(hours.hour_of_week as smallint) as hour_of_week,
    cast(coalesce(totals.departures, 0) as double) as departures,
    cast(coalesce(totals.arrivals, 0) as double) as arrivals
from zones
cross join hours
left join totals
    on zones.zone_number = totals.zone_number and hours.hour_of_week = totals.hour_of_week
where exists (select 1 from flows)
