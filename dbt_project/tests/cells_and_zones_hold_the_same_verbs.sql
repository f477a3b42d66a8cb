{{ config(
    enabled='posts' in var('kinds'), meta={'dagster': {'ref': {'name': 'verb_frequencies'}}}
) }}

with totals as (
    select
        (select sum(cells.frequency) from {{ ref('verb_frequencies') }} as cells) as in_cells,
        (select sum(zones.frequency) from {{ ref('zone_verb_frequencies') }} as zones) as in_zones
)

select * from totals
where in_cells is distinct from in_zones
