"""Likely causes of a sample that does not look like the city's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from mixfunc_assets.ingest import places
from mixfunc_assets.ingest.geography import Geography
from mixfunc_assets.ingest.locator import OUTSIDE
from mixfunc_assets.onboarding.sampling import Sample
from mixfunc_assets.settings import City

_MIN_ROWS = 20
_MIN_TIMES = 500
_SMALL_HOURS = range(2, 7)


@dataclass(frozen=True)
class Finding:
    message: str
    # Beyond doubt, so that a run stops.
    is_fatal: bool = False


def inside(sample: Sample, geography: Geography) -> np.ndarray:
    """For each place in the sample, whether it lies in a zone."""
    zones = [geography.locator.locate(*points) for points in sample.understood]
    for role in sample.file.source.columns:
        if role.endswith("_zone"):
            zones.append(geography.zone_numbers(pa.array(sample.rows[role], pa.string())))
    return np.concatenate(zones) != OUTSIDE


def diagnose(sample: Sample, geography: Geography, city: City) -> list[Finding]:
    findings = [*_places(sample, geography), *_times(sample, city)]
    return [Finding(f"{sample.file.name}: {found.message}", found.is_fatal) for found in findings]


def _places(sample: Sample, geography: Geography) -> Iterator[Finding]:
    source = sample.file.source
    section = f"[{source.kind}]"

    def share_inside(lon: np.ndarray, lat: np.ndarray) -> float:
        return float(np.mean(geography.locator.locate(lon, lat) != OUTSIDE))

    explained = False
    for (x, y), (lon, lat) in zip(sample.written, sample.understood, strict=True):
        given = np.isfinite(x + y) & ((x != 0) | (y != 0))
        if given.sum() < _MIN_ROWS:
            continue
        x, y, lon, lat = x[given], y[given], lon[given], lat[given]
        now = share_inside(lon, lat)
        if (
            now < 0.02
            and (swapped := share_inside(*places.converter(str(source.crs or "WGS84"))(y, x))) > 0.1
        ):
            explained = True
            yield Finding(
                f"longitude and latitude are swapped: {now:.0%} of its points are inside the "
                "zones, "
                f"and {swapped:.0%} the other way round. Swap them under [{source.kind}.columns].",
                is_fatal=True,
            )
            break
        if np.mean(np.isnan(lon)) > 0.9 and np.median(np.abs(x) + np.abs(y)) > 1000:
            explained = True
            yield Finding(
                f"coordinates such as {x[0]:.0f}, {y[0]:.0f} are projected, not degrees. Set "
                f"crs under {section}.",
                is_fatal=True,
            )
            break
        gain = max(0.02, 0.3 * (1 - now), 2 / np.sqrt(len(lon)))
        for name in ("GCJ-02", "BD-09") if not source.crs and now + gain < 1 else ():
            shifted = share_inside(*places.converter(name)(lon, lat))
            if shifted - now > gain:
                yield Finding(
                    f"its points seem offset: {now:.0%} are inside the zones, and {shifted:.0%} "
                    f"as {name}. If they come from a Chinese map or app, set crs under {section}."
                )
                break
    found = inside(sample, geography)
    if not explained and len(found) and not found.any():
        what = "zone ids" if not sample.written else "points"
        yield Finding(
            f"none of its sampled {what} is in a zone. Check columns and crs under "
            f"{section} and [zones]."
        )


def _times(sample: Sample, city: City) -> Iterator[Finding]:
    source = sample.file.source
    if not source.time_role or len(sample.rows) < _MIN_ROWS:
        return
    times = sample.rows[source.time_role]
    wanted = pd.PeriodIndex(city.city.months, freq="M")
    if (outside := 1 - times.dt.to_period("M").isin(wanted).mean()) > 0.5:
        yield Finding(f"{outside:.0%} of its rows lie outside first_month to last_month.")
    if source.kind != "posts" and (times == times.dt.normalize()).all():
        yield Finding(
            f"its times have no time of day. Check {source.time_role} under "
            f"[{source.kind}.columns].",
            True,
        )
        return
    # A few hours of one day show no rhythm.
    hours = np.bincount(times.dt.hour, minlength=24)
    if (
        source.timezone
        or len(times) < _MIN_TIMES
        or np.count_nonzero(hours) < 20
        or times.max() - times.min() < pd.Timedelta(days=2)
    ):
        return
    level = (np.roll(hours, 1) + hours + np.roll(hours, -1)) / 3 / hours.mean()
    lull = int(level.argmin())
    if lull in range(0, 8) or level[lull] > 0.5:
        return
    offset = pd.Timestamp(times.median(), tz="UTC").tz_convert(city.city.timezone).utcoffset()
    shift = round(offset / pd.Timedelta(hours=1))
    clock = f"its day peaks at {level.argmax()}:00 and is quietest at {lull}:00."
    if (lull + shift) % 24 in _SMALL_HOURS:
        yield Finding(
            f'{clock} Its times look like UTC. Set timezone = "UTC" under [{source.kind}], or '
            f'"{city.city.timezone}" if they are local.',
            is_fatal=level[2:6].mean() > 0.8,
        )
    else:
        yield Finding(f"{clock} Check which time zone its times, and the city, are in.")
