"""Manhattan's taxis in 2019 and 2020, and whether thinning or halving them passes for change."""

from dataclasses import replace

import numpy as np
from harness import private_table, query, run, sample_settings, scratch

from mixfunc_assets.models.activity import periods
from mixfunc_assets.models.activity.feed import Feed
from mixfunc_assets.models.activity.usual import Usual
from mixfunc_assets.settings.city import Period

KEPT = """
select function, sum(trip_ends_per_day) filter (period = 'pandemic')
    / sum(trip_ends_per_day) filter (period = 'before') as kept
from zone_period_functions group by rollup (function) order by kept
"""
KNOWN_PLACES = """
select name, function, share_change, is_significant, activity_ratio, zone_activity_ratio
from zone_period_changes join zones using (zone_id)
where zone_id in ('79', '230') and function in ('residential', 'commercial', 'recreational')
"""
DAYPARTS = """
pivot (select name, daypart, function, share from zone_daypart_functions join zones using (zone_id)
    where zone_id in ('148', '161'))
on function in ('residential', 'commercial', 'recreational') using first(share) order by all
"""
YEARS = [
    Period(name=year, first_month=f"{year}-01", last_month=f"{year}-12")
    for year in ("2019", "2047")
]


def against_itself(usual: Usual, feed: Feed, first: float, second: float) -> dict[str, float]:
    """Two random parts of 2019. The second is dated 2047, which has the same calendar."""
    rng, months = np.random.default_rng(0), {}
    for month, rows in feed.months.items():
        if month.startswith("2019"):
            whole = rows["trip_ends"].map(lambda ends: ends.astype(int))
            later = whole.map(lambda ends: rng.binomial(ends, second))
            months[month] = rows.assign(trip_ends=whole if first == 1 else whole - later)
            months[f"2047{month[4:]}"] = rows.assign(trip_ends=later)
    days = feed.days.loc[:, "2019":"2019-12-31"]
    later_days = (0 * days + rng.binomial(days.astype(int), second)).rename(
        columns=lambda date: date.replace(year=2047)
    )
    both = replace(feed, months=months, days=(first * days).join(later_days))
    rows = periods.changes(usual, both, YEARS, 5).query("status == 'compared'")
    return {
        "zones flagged": rows.groupby("zone_id")["is_significant"].any().mean(),
        "largest move of a mean share": rows.groupby("function")["share_change"].mean().abs().max(),
        "activity ratio": rows["zone_activity_ratio"].median(),
    }


if __name__ == "__main__":
    results = run(scratch("pandemic"), sample_settings("new_york/pandemic.toml"))
    print(*(query(results, sql).round(3) for sql in (KEPT, KNOWN_PLACES, DAYPARTS)), sep="\n\n")
    weeks, days_off, months, days = (
        private_table(results, name)
        for name in ("zone_usual_weeks", "city_week", "all_zone_months", "all_zone_days")
    )
    usual = Usual.from_table(weeks, days_off)
    feed = Feed.of(usual.zones, months, days)
    print("Thinned to 1%:", against_itself(usual, feed, 1, 0.01))
    print("Random halves:", against_itself(usual, feed, 0.5, 0.5))
