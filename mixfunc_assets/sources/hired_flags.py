"""Which value of a taxi's flag means hired."""

import pandas as pd
import pyarrow as pa

from mixfunc_assets.guessing import cells, names
from mixfunc_assets.guessing.guess import Guess

_YES = frozenset({"1", "true", "t", "yes", "y", "是"})
_NO = frozenset({"0", "false", "f", "no", "n", "否"})
# Patterns of names and values, model-labelled.
_HIRED = (r"occup|passenger|hired|busy|loaded|engaged|载客|重车|有客",)
_VACANT = (r"empty|vacan|free|avail|idle|forhire|cruis|空车|空载|空驶|无客",)
_NEGATED = (r"^(is)?(un|not?)|未|非|不",)
_STATUS = (r"status|state|flag|状态",)
_SPEED = (r"speed|velocity|速度|车速",)
_MOST_STATES = 8
_MIN_FIXES = 50
# Vacant cabs wait at ranks and cruise slowly, so hired ones are never this much slower.
_SLOWER = 0.75


def meaning(word: str) -> bool | None:
    """True if a name or a value says hired, False if it says vacant."""
    hired, vacant = names.means(_HIRED, word), names.means(_VACANT, word)
    return None if hired == vacant else hired != names.means(_NEGATED, word)


def says_yes_or_no(flags: pd.Series) -> bool:
    return set(flags.str.lower()) <= _YES | _NO


def candidates(columns: dict[str, pd.Series]) -> list[str]:
    """The columns that are likeliest to be the flag."""
    few = [name for name, own in columns.items() if 1 <= own.nunique() <= _MOST_STATES]
    telling = [
        name
        for name in few
        if any(meaning(word) is not None for word in (name, *columns[name].unique()))
    ]
    varied = [name for name in few if columns[name].nunique() > 1]
    return (
        [name for name in telling if name in varied]
        or names.named(_STATUS, varied)
        or [name for name in varied if says_yes_or_no(columns[name])]
        or telling
    )


def settle(guess: Guess, table: pa.Table) -> None:
    """Set `hired` by the flag's words or its name, unless the speeds say otherwise; or ask."""
    question = "Which value of the flag means that the cab is hired? Give one, or a list"
    if not (name := guess.column("occupied")):
        guess.ask_key("hired", f"{question}.")
        return
    flags = cells.text(table[name])
    states = sorted(flags.unique())
    hired = _hired_states(name, flags)
    speeds = _speeds(table, flags)
    if hired and not _are_slower(speeds, hired):
        is_default = says_yes_or_no(flags) and meaning(name)
        if not is_default:
            reason = f'By its words, "{name}" has this value while the cab is hired.'
            guess.set_key("hired", hired if len(hired) > 1 else hired[0], reason)
        return
    means = speeds.groupby(level=0).mean()
    listed = [f'"{s}"' + (f" (mean speed {means[s]:.0f})" if s in means else "") for s in states]
    guess.ask_key("hired", f'{question}. "{name}" has: {", ".join(listed)}')


def _hired_states(name: str, flags: pd.Series) -> list[str]:
    states = sorted(flags.unique())
    if all(meaning(state) is not None for state in states):
        return [state for state in states if meaning(state)]
    if says_yes_or_no(flags) and (says_hired := meaning(name)) is not None:
        # "空车状态" and "availability_status" name the subject, not what 1 stands for.
        is_vague = not says_hired and names.means(_STATUS, name) and "flag" not in name.lower()
        return [] if is_vague else [s for s in states if (s.lower() in _YES) == says_hired]
    return []


def _speeds(table: pa.Table, flags: pd.Series) -> pd.Series:
    """The speed of each fix, by its flag. Empty if the file has none."""
    for name in names.named(_SPEED, table.column_names):
        speeds = cells.text(table[name]).reindex(flags.index)
        return pd.Series(cells.numbers(speeds), flags.to_numpy()).dropna()
    return pd.Series([], dtype=float)


def _are_slower(speeds: pd.Series, states: list[str]) -> bool:
    own, others = speeds[speeds.index.isin(states)], speeds[~speeds.index.isin(states)]
    return min(len(own), len(others)) >= _MIN_FIXES and bool(own.mean() < _SLOWER * others.mean())
