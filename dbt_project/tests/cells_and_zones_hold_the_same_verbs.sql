{{ config(
    meta={'dagster': {'ref': {'name': 'all_cell_verbs'}}}
) }}

with totals as (
    select
        (select sum(cells.frequency) from {{ ref('all_cell_verbs') }} as cells) as in_cells,
        (select sum(zones.frequency) from {{ ref('all_zone_verbs') }} as zones) as in_zones
)

select * from totals
where in_cells is distinct from in_zones
