{{ config(enabled='trips' in var('kinds')) }}

with flows as (
    {{ in_window(ref('int_monthly_flows')) }}
),

cells as (
    select * from {{ source('landed', 'grid_cells') }}
)

select
    cells.cell_id,
    flows.hour_of_week,
    cast(coalesce(sum(flows.trip_ends) filter (where flows.is_departure), 0) as bigint)
        as departures,
    cast(coalesce(sum(flows.trip_ends) filter (where not flows.is_departure), 0) as bigint)
        as arrivals
from flows
inner join cells on flows.cell_number = cells.cell_number
group by cells.cell_id, flows.hour_of_week
