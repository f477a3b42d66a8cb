{{ config(enabled='posts' in var('kinds')) }}

select
    cells.cell_id,
    verbs.verb,
    cast(verbs.content_key % 2 as tinyint) as half,
    count(*) as frequency
from {{ ref('int_post_verbs') }} as verbs
inner join {{ source('landed', 'grid_cells') }} as cells on verbs.cell_number = cells.cell_number
group by all
