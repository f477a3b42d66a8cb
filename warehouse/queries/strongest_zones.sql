-- Where is each function surely strong? Ranked by the lower end of the interval.
select
    shares.function,
    zones.zone_id,
    zones.name,
    round(shares.share, 2) as share,
    round(shares.share_low, 2) as share_low
from zone_functions as shares
inner join zones on shares.zone_id = zones.zone_id
qualify row_number() over (partition by shares.function order by shares.share_low desc) <= 3
order by shares.function asc, shares.share_low desc
