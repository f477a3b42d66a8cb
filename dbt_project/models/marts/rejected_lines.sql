select
    source,
    file,
    unnest(lines) as line,
    outcome
from {{ source('landed', 'source_files') }}
