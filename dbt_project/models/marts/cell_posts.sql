select
    cells.cell_id,
    count(*) as posts,
    cast(sum(if(kept.verbs = '', 0, len(string_split(kept.verbs, ' ')))) as bigint) as verbs
from {{ ref('int_kept_posts') }} as kept
inner join {{ source('landed', 'grid_cells') }} as cells on kept.cell_number = cells.cell_number
group by cells.cell_id
