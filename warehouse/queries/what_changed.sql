-- What has changed beyond noise in the latest window?
select
    zones.zone_id,
    zones.name,
    changes.function,
    changes.compared_month,
    changes.as_of_month,
    round(changes.previous_share, 2) as previous_share,
    round(changes.share, 2) as share
from zone_function_changes as changes
inner join zones on changes.zone_id = zones.zone_id
where
    changes.is_significant
    and changes.as_of_month = (
        select about.value from about
        where about.key = 'window_last_month'
    )
order by abs(changes.change) desc
