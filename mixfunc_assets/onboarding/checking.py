"""`mixfunc check`: how a sample of each source is read, and what is wrong with it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.guessing import sampling
from mixfunc_assets.guessing.verdict import Finding, Verdict
from mixfunc_assets.onboarding import diagnosis, outlook
from mixfunc_assets.reading import antimeridian, datums
from mixfunc_assets.reading.files import source_files
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.reading.rows import read_rows
from mixfunc_assets.settings import City, Source
from mixfunc_assets.settings.districts import Level
from mixfunc_assets.settings.sources import Box
from mixfunc_assets.sources import district_parts, station_places
from mixfunc_assets.sources import zone_outlines as zones
from mixfunc_assets.sources.kind import Kind
from mixfunc_assets.sources.map_features import MapFeatures
from mixfunc_assets.sources.zones import Zones

_ROWS_SHOWN = 3
_DATUM_FACT = "degrees are read as WGS84; Weibo, Didi and Amap use GCJ-02, and Baidu BD-09"
_CHINESE_CLOCKS = (
    "Shanghai",
    "Chongqing",
    "Chungking",
    "Harbin",
    "Urumqi",
    "Kashgar",
    "Hong_Kong",
    "Macau",
    "Macao",
)


def read_zones(
    settings: Zones,
    folder: Path,
    cell_metres: float = 500,
    stations: pd.DataFrame | None = None,
    maps: Sequence[MapFeatures] = (),
) -> Geography:
    def read_map(box: Box) -> pd.DataFrame:
        read = (_read_whole(source.clipped_to(box), folder) for source in maps)
        return pd.concat(read, ignore_index=True)

    rows = zones.judge_rows(_read_whole(settings, folder), "id" in settings.columns)
    outlines = zones.outlines(rows, settings, stations, read_map)
    return Geography(zones.merge(outlines, cell_metres), cell_metres, stations)


def read_stations(settings: Source, folder: Path) -> pd.DataFrame:
    return station_places.kept(station_places.judge_rows(_read_whole(settings, folder)))


def _read_whole(settings: Source, folder: Path) -> pd.DataFrame:
    tables = [] if settings.files else [pd.DataFrame({"id": [], "geometry": []}, dtype="str")]
    for file in source_files(settings, folder):
        try:
            tables += [rows.table.to_pandas() for rows in read_rows(file.path, settings, "UTC")]
        except MixfuncError as error:
            raise MixfuncError(f"{file.name}: {error}") from None
    if not tables:
        raise MixfuncError(f"The files hold no {settings.kind}.")
    return pd.concat(tables, ignore_index=True)


def may_be_offset(geography: Geography, timezone: str | None) -> bool:
    """Whether the city is in China. The datums' box also covers much of Asia; time zones tell."""
    region, _, place = (timezone or "").partition("/")
    return bool(datums.is_in_china(geography.grid.origin_lon, geography.grid.origin_lat)) and (
        region != "Asia" or place in _CHINESE_CLOCKS
    )


def read_geography(city: City) -> Geography:
    folder = city.path.parent
    listed = (read_stations(own, folder) for own in city.sources if own.kind == "stations")
    maps = [source for source in city.sources if isinstance(source, MapFeatures)]
    return read_zones(city.zones, folder, city.model.grid.cell_metres, next(listed, None), maps)


def check_city(city: City) -> Iterator[Verdict]:
    geography = read_geography(city)
    west, south, east, north = antimeridian.extent(geography.shapes)
    extent = f"longitude {west:.3f} to {east:.3f}, latitude {south:.3f} to {north:.3f}"
    facts = [
        f"{len(geography.zones):,} zones of {geography.zones['area_km2'].sum():,.0f} km²",
        extent,
    ]
    if city.zones.files and not city.zones.crs and may_be_offset(geography, city.city.timezone):
        facts.append(_DATUM_FACT)
    yield Verdict(
        "zones", facts, geography.zones[["zone_id", "name", "area_km2"]].head(_ROWS_SHOWN)
    )
    seen, is_sound = outlook.Evidence(), True
    for verdict in check_sources(city, geography, seen):
        is_sound &= not any(finding.is_fatal for finding in verdict.findings)
        yield verdict
    if is_sound:
        yield from outlook.verdicts(city, geography, seen)


def check_sources(city: City, geography: Geography, seen: outlook.Evidence) -> Iterator[Verdict]:
    for source in cast(list[Kind], city.sources[1:]):
        verdict = Verdict(f"{source.kind}: {', '.join(source.patterns)}")
        try:
            _check_source(source, geography, city, verdict, seen)
        except MixfuncError as error:
            verdict.findings.append(Finding(str(error), is_fatal=True))
        yield verdict
    for level in city.districts:
        yield _check_districts(level, geography, city)


def _check_districts(level: Level, geography: Geography, city: City) -> Verdict:
    verdict = Verdict(f"districts: {level.name}")
    try:
        parts = district_parts.parts(level, city.zones, geography.zones, city.path.parent)
    except MixfuncError as error:
        verdict.findings.append(Finding(str(error), is_fatal=True))
        return verdict
    found = parts.groupby(["district", "area_km2"], as_index=False).agg(zones=("zone_id", "size"))
    verdict.facts.append(
        f"{len(found):,} districts hold {parts['zone_id'].nunique():,} "
        f"of {len(geography.zones):,} zones"
    )
    verdict.rows = found.head(_ROWS_SHOWN)
    return verdict


def doubts(city: City, geography: Geography) -> list[str]:
    """What is doubtful about the sources. An unmistakable fault is raised."""
    verdicts = check_sources(city, geography, outlook.Evidence())
    findings = [found for verdict in verdicts for found in verdict.findings]
    if fatal := next((finding for finding in findings if finding.is_fatal), None):
        raise MixfuncError(fatal.message)
    return [finding.message for finding in findings]


def _check_source(
    source: Kind, geography: Geography, city: City, verdict: Verdict, seen: outlook.Evidence
) -> None:
    files = source_files(source, city.path.parent)
    taken = (sampling.take(file, city.city.timezone) for file in sampling.choose_files(files))
    if not (samples := [sample for sample in taken if sample and len(sample.rows)]):
        verdict.findings.append(Finding("The sampled files hold no rows."))
        return
    seen.samples += samples
    if len(samples) < len(files):
        seen.partly_seen.add(source.kind)
    rows = pd.concat([sample.rows for sample in samples], ignore_index=True)
    verdict.facts.append(f"{len(rows):,} rows sampled from {len(samples)} of {len(files):,} files")
    if source.time_role:
        verdict.facts.append(
            f"{rows[source.time_role].min():%Y-%m-%d %H:%M} to "
            f"{rows[source.time_role].max():%Y-%m-%d %H:%M}, local time"
        )
    inside = np.concatenate([diagnosis.inside(sample, geography) for sample in samples])
    verdict.facts.append(f"{inside.mean():.0%} of places inside the zones")
    if rejected := sum((Counter(sample.rejected) for sample in samples), Counter()):
        verdict.facts.append(", ".join(f"{count:,} {reason}" for reason, count in rejected.items()))
    verdict.findings += [
        found for s in samples for found in diagnosis.diagnose(source, s, geography, city)
    ]
    verdict.findings += [
        Finding(f"{samples[0].file.name}: {found.message}", found.is_fatal)
        for found in diagnosis.diagnose_join(source, rows, city)
    ]

    source.review(rows, samples, city.path.parent, verdict)
    if (
        source.crs is None
        and (source.columns or not isinstance(source, MapFeatures))
        and may_be_offset(geography, city.city.timezone)
    ):
        verdict.facts.append(_DATUM_FACT)
    hidden = ["line", "geometry", "ends_before_start", "is_far"]
    hidden += [name for name, role in source.roles.items() if role.is_private]
    verdict.rows = (
        rows.drop(columns=hidden, errors="ignore").dropna(axis=1, how="all").head(_ROWS_SHOWN)
    )
