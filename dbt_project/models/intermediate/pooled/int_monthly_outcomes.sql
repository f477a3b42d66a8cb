{{ config(materialized='view') }}

select
    'trips' as source,
    month,
    file_key,
    outcome,
    row_count,
    trips
from {{ ref('int_monthly_trips') }}
where file_key is not null

union all

select
    'counts' as source,
    month,
    file_key,
    outcome,
    row_count,
    trips
from {{ ref('int_monthly_counts') }}

union all

select
    'posts' as source,
    month,
    file_key,
    outcome,
    count(*) as row_count,
    null as trips
from {{ ref('int_monthly_posts') }}
group by all
