with flows as (
    {{ in_window(ref('int_monthly_flows')) }}
),

cells as (
    select * from {{ source('landed', 'grid_cells') }}
),

totals as (
    select
        cell_number,
        hour_of_week,
        sum(if(is_departure, trip_ends, 0)) as departures,
        sum(if(is_departure, 0, trip_ends)) as arrivals
    from flows
    group by cell_number, hour_of_week
)

select
    cells.cell_id,
    totals.hour_of_week,
    cast(totals.departures as double) as departures,
    cast(totals.arrivals as double) as arrivals
from totals
inner join cells on totals.cell_number = cells.cell_number
where totals.departures + totals.arrivals > 0
