with zones as (
    select * from {{ source('landed', 'zone_shapes') }}
),

analysis as (
    select * from {{ source('window', 'analysis_window') }}
),

counts as (
    select
        zone_id,
        0 as departures,
        0 as arrivals,
        0 as posts
    from zones
    {% if 'trips' in var('kinds') %}
        union all by name
        select
            zone_id,
            departures,
            arrivals
        from {{ ref('all_zone_hours') }}
    {% endif %}
    {% if 'posts' in var('kinds') %}
        union all by name
        select
            zones.zone_id,
            count(*) as posts
        from {{ ref('int_kept_posts') }} as kept
        inner join zones on kept.zone_number = zones.zone_number
        group by zones.zone_id
    {% endif %}
),

totals as (
    select
        zone_id,
        cast(sum(departures) as bigint) as departures,
        cast(sum(arrivals) as bigint) as arrivals,
        cast(sum(posts) as bigint) as posts
    from counts
    group by zone_id
),

judged as (
    select
        totals.*,
        totals.departures + totals.arrivals >= analysis.min_trip_ends as has_trips,
        totals.posts >= analysis.min_posts as has_posts,
        analysis.needs_trips,
        analysis.needs_posts
    from totals
    cross join analysis
)

select
    zone_id,
    departures,
    arrivals,
    posts,
    has_trips,
    has_posts,
    case
        when needs_trips and not has_trips then 'too_few_trips'
        when needs_posts and not has_posts then 'too_few_posts'
        when has_trips or has_posts then 'modelled'
        else 'too_few_trips_and_posts'
    end as status
from judged
