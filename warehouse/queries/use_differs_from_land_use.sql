-- Where is a zone used differently from what its land use says?
-- Land use is half of the evidence for a share, so even a small gap tells.
select
    zones.zone_id,
    zones.name,
    shares.function,
    round(shares.share, 2) as share,
    round(land.share, 2) as land_use_share
from zone_functions as shares
inner join land_use_shares as land
    on land.unit = 'zone' and shares.zone_id = land.place_id and shares.function = land.function
inner join zones on shares.zone_id = zones.zone_id
where abs(shares.share - land.share) > 0.1
order by abs(shares.share - land.share) desc
limit 20
