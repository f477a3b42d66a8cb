with flows as (
    {{ in_window(ref('int_monthly_flows')) }}
),

zones as (
    select * from {{ source('landed', 'zone_shapes') }}
)

select
    zones.zone_id,
    case when flows.is_departure then 'departure' else 'arrival' end as direction,
    cast(sum(flows.measured_trips) as bigint) as trips,
    sum(flows.distance_metres) / cast(sum(flows.measured_trips) as double) / 1000
        as mean_distance_km
from flows
inner join zones on flows.zone_number = zones.zone_number
where flows.measured_trips > 0
group by zones.zone_id, flows.is_departure
-- The length of a single trip tells where it went.
having
    sum(flows.measured_trips)
    >= (select analysis.min_count from {{ source('window', 'analysis_window') }} as analysis)
