-- Which zones mix the most functions?
select
    zones.zone_id,
    zones.name,
    round(mixture.entropy_bits, 2) as entropy_bits,
    round(pow(2, mixture.entropy_bits), 1) as as_if_equal_functions,
    mixture.dominant_function
from zone_mixture as mixture
inner join zones on mixture.zone_id = zones.zone_id
order by mixture.entropy_bits desc
limit 10
