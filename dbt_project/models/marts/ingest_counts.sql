with files as (
    {% for kind in var('kinds') %}
        select
            '{{ kind }}' as source,
            file,
            file_key,
            month,
            outcome,
            row_count
        from {{ source('landed', kind ~ '_files') }}
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

judged as (
    select * from {{ ref('monthly_counts') }}
),

outcomes as (
    select
        source,
        file,
        case when outcome = 'read' then 'kept' else outcome end as outcome,
        row_count
    from files
    -- Fixes are judged no further: the trips that they make are.
    where outcome != 'read' or source = 'gps_traces'

    union all

    select
        files.source,
        files.file,
        coalesce(judged.outcome, 'outside_window') as outcome,
        coalesce(judged.row_count, files.row_count) as row_count
    from files
    left join judged
        on
            files.source = judged.source
            and files.file_key = judged.file_key
            and files.month = judged.month
    where files.outcome = 'read' and files.source in ('trips', 'posts')

    {% for kind in var('kinds') if kind not in ('trips', 'posts', 'gps_traces') %}
        union all

        select
            '{{ kind }}' as source,
            file,
            outcome,
            1 as row_count
        from {{ source('landed', kind ~ '_rows') }}
    {% endfor %}
)

select
    source,
    file,
    outcome,
    cast(sum(row_count) as bigint) as row_count
from outcomes
group by source, file, outcome
