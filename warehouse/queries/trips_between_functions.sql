-- Between which kinds of place do people travel? Each trip is divided by its zones' shares.
select
    origin_function,
    destination_function,
    trips
from function_flows
order by trips desc
