{{ config(enabled='posts' in var('kinds'), materialized='view') }}

select
    cell_id,
    verb,
    frequency
from {{ ref('cell_verb_halves') }}
