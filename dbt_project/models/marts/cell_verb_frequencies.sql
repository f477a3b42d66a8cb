{{ config(enabled='posts' in var('kinds')) }}

select
    cell_id,
    verb,
    cast(sum(frequency) as bigint) as frequency
from {{ ref('cell_verb_halves') }}
group by cell_id, verb
