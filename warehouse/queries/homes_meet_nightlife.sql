-- Where do homes and nightlife share a zone, and how many trips leave there after midnight?
with both_uses as (
    pivot zone_functions
    on function in ('residential', 'recreational')
    using first(share)
    group by zone_id
)

select
    zones.zone_id,
    zones.name,
    round(both_uses.residential, 2) as residential,
    round(both_uses.recreational, 2) as recreational,
    sum(flows.departures) as departures_from_0_to_4
from both_uses
inner join zones on both_uses.zone_id = zones.zone_id
inner join zone_hourly_flows as flows on zones.zone_id = flows.zone_id
where least(both_uses.residential, both_uses.recreational) >= 0.2 and flows.hour_of_week % 24 < 4
group by all
order by departures_from_0_to_4 desc
