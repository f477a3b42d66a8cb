{{ config(enabled='posts' in var('kinds')) }}

select
    verb,
    cast(sum(frequency) as bigint) as frequency
from {{ ref('cell_verb_frequencies') }}
group by verb
