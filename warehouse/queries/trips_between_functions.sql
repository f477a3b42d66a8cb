-- Between which kinds of place do people travel? Each trip is divided by its zones' shares.
select
    origins.function as origin_function,
    destinations.function as destination_function,
    round(sum(flows.trips * origins.share * destinations.share)) as trips
from zone_od_flows as flows
inner join zone_functions as origins on flows.origin_zone_id = origins.zone_id
inner join zone_functions as destinations on flows.destination_zone_id = destinations.zone_id
group by origins.function, destinations.function
order by trips desc
