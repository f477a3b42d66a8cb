-- What is each district made of? Shares of the place, the largest first.
select
    level,
    district,
    function,
    round(share, 2) as share,
    round(trip_ends) as district_trip_ends,
    round(modelled_area_share, 2) as modelled_area_share
from district_functions
order by level asc, district asc, share desc
