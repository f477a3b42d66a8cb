with posts as (
    select
        cells.cell_id,
        count(*) as posts
    from {{ ref('int_kept_posts') }} as kept
    inner join {{ source('landed', 'grid_cells') }} as cells
        on kept.cell_number = cells.cell_number
    group by cells.cell_id
),

verbs as (
    select
        cell_id,
        sum(frequency) as verbs
    from {{ ref('all_cell_verbs') }}
    group by cell_id
)

select
    posts.cell_id,
    posts.posts,
    cast(coalesce(verbs.verbs, 0) as bigint) as verbs
from posts
left join verbs on posts.cell_id = verbs.cell_id
