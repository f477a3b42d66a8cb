with outcomes as (
    {% if 'trips' in var('kinds') %}
        select
            'trips' as source,
            month,
            file_key,
            outcome,
            row_count
        from ({{ in_window(ref('int_monthly_trips')) }})
        {% if 'posts' in var('kinds') %}union all{% endif %}
    {% endif %}
    {% if 'posts' in var('kinds') %}
        select
            'posts' as source,
            month,
            file_key,
            outcome,
            1 as row_count
        from {{ ref('int_post_verdicts') }}
    {% endif %}
)

select
    source,
    month,
    file_key,
    outcome,
    cast(sum(row_count) as bigint) as row_count
from outcomes
group by source, month, file_key, outcome
