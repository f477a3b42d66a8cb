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
    union all by name
    select
        zone_id,
        {{ exact('departures') }} as departures,
        {{ exact('arrivals') }} as arrivals
    from {{ ref('all_zone_hours') }}
    union all by name
    select
        zones.zone_id,
        count(*) as posts
    from {{ ref('int_kept_posts') }} as kept
    inner join zones on kept.zone_number = zones.zone_number
    group by zones.zone_id
),

totals as (
    select
        zone_id,
        sum(departures) as departures,
        sum(arrivals) as arrivals,
        cast(sum(posts) as bigint) as posts
    from counts
    group by zone_id
),

city as (
    select
        sum(departures + arrivals) > 0 as has_trips,
        sum(posts) > 0 as has_posts
    from totals
),

judged as (
    select
        totals.*,
        totals.departures + totals.arrivals >= analysis.min_trip_ends as has_trips,
        totals.posts >= analysis.min_posts as has_posts,
        city.has_trips and (analysis.require_both or not city.has_posts) as needs_trips,
        city.has_posts and (analysis.require_both or not city.has_trips) as needs_posts
    from totals
    cross join analysis
    cross join city
)

select
    zone_id,
    cast(departures as bigint) as departures,
    cast(arrivals as bigint) as arrivals,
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
