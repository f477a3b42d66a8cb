with flows as (
    {{ in_window(ref('int_monthly_flows')) }}
),

counts as (
    select
        zone_number,
        cell_number,
        cast(sum(trip_ends) as double) as amount
    from flows
    -- An empty place hides nothing, so it must not pass for a withheld one.
    where trip_ends > 0
    group by cube (zone_number, cell_number)
    -- Trips given as zone ids are in no cell, and count only toward their zone.
    having grouping(cell_number) = 1 or cell_number is not null
)

select
    zones.zone_id,
    cells.cell_id,
    counts.amount
from counts
left join {{ source('landed', 'zone_shapes') }} as zones on counts.zone_number = zones.zone_number
left join {{ source('landed', 'grid_cells') }} as cells on counts.cell_number = cells.cell_number
where zones.zone_id is not null or cells.cell_id is not null
