{{ config(enabled='posts' in var('kinds')) }}

select
    cells.cell_id,
    count(*) as posts,
    cast(
        sum(case when kept.verbs = '' then 0 else len(string_split(kept.verbs, ' ')) end) as bigint
    )
        as verbs
from {{ ref('int_kept_posts') }} as kept
inner join {{ source('landed', 'grid_cells') }} as cells on kept.cell_number = cells.cell_number
group by cells.cell_id
