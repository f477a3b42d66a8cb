with files as (
    select * from {{ source('landed', 'source_files') }}
),

judged as (
    select * from {{ ref('monthly_counts') }}
),

outcomes as (
    select
        source,
        file,
        case when outcome = 'read' then 'kept' else outcome end as outcome,
        row_count,
        trips
    from files
    -- Fixes are judged no further: the trips that they make are.
    where outcome != 'read' or source = 'gps_traces'

    union all

    select
        files.source,
        files.file,
        coalesce(judged.outcome, 'outside_window') as outcome,
        coalesce(judged.row_count, files.row_count) as row_count,
        coalesce(judged.trips, files.trips) as trips
    from files
    left join judged
        on
            files.source = judged.source
            and files.file_key = judged.file_key
            and files.month = judged.month
    where files.outcome = 'read' and files.month != 'undated' and files.source != 'gps_traces'

    union all

    select
        source,
        file,
        outcome,
        row_count,
        null as trips
    from {{ source('landed', 'source_rows') }}
)

select
    source,
    file,
    outcome,
    cast(sum(row_count) as bigint) as row_count,
    cast(sum({{ exact('trips') }}) as double) as trips
from outcomes
group by source, file, outcome
