-- In which cells is each activity most above the city's level?
select
    shares.function,
    cells.cell_id,
    cells.activity_verbs,
    round(shares.share, 2) as share,
    round(shares.location_quotient, 1) as location_quotient
from cell_functions as shares
inner join cells on shares.cell_id = cells.cell_id
where cells.status = 'modelled' and shares.function != 'other' and shares.location_quotient > 1
qualify row_number() over (partition by shares.function order by shares.share_low desc) <= 3
order by shares.function asc, shares.share_low desc
