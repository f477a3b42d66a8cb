-- What changed since the first period? Each zone's largest move in its mix, beyond noise first.
-- The amount is apart from the mix: a zone_activity_ratio of 0.5 is half the trip ends per day.
select
    changes.period,
    changes.base_period,
    zones.zone_id,
    zones.name,
    changes.status,
    changes.function,
    round(changes.share_change, 2) as share_change,
    changes.is_significant,
    round(changes.activity_ratio, 3) as function_activity_ratio,
    round(changes.zone_activity_ratio, 3) as zone_activity_ratio
from zone_period_changes as changes
inner join zones on changes.zone_id = zones.zone_id
qualify
    row_number() over (
        partition by changes.period, changes.zone_id
        order by changes.is_significant desc, abs(changes.share_change) desc, changes.function asc
    ) = 1
order by changes.period asc, changes.is_significant desc, abs(changes.share_change) desc
