-- Which zones have the mixture of a given one? Choose it with --set zone=ID; default: the busiest.
with chosen as (
    select
        function,
        share,
        zone_id
    from zone_functions
    where zone_id = coalesce(
        getvariable('zone'),
        (select arg_max(zones.zone_id, zones.departures + zones.posts) from zones)
    )
)

select
    zones.zone_id,
    zones.name,
    round(sum(least(others.share, chosen.share)), 3) as share_in_common
from zone_functions as others
inner join chosen on others.function = chosen.function and others.zone_id != chosen.zone_id
inner join zones on others.zone_id = zones.zone_id
group by zones.zone_id, zones.name
order by share_in_common desc
limit 10
