{{ config(meta={'dagster': {'ref': {'name': 'ingest_counts'}}}) }}

with differences as (
    select
        source,
        file,
        row_count
    from {{ ref('ingest_counts') }}
    {% for kind in var('kinds') %}
        union all
        select
            '{{ kind }}' as source,
            file,
            -row_count as row_count
        from {{ source('landed', kind ~ '_files') }}
    {% endfor %}
)

select
    source,
    file
from differences
group by source, file
having sum(row_count) != 0
