{{ config(meta={'dagster': {'ref': {'name': 'ingest_counts'}}}) }}

with differences as (
    select
        source,
        file,
        row_count
    from {{ ref('ingest_counts') }}
    union all
    select
        source,
        file,
        -row_count as row_count
    from {{ source('landed', 'source_files') }}
)

select
    source,
    file
from differences
group by source, file
having sum(row_count) != 0
