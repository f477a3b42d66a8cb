-- Where is a zone used very differently from what its land use says?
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
where land.share not between shares.share_low - 0.15 and shares.share_high + 0.15
order by abs(shares.share - land.share) desc
limit 20
