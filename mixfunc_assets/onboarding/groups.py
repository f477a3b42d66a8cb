"""Which files can share one section of the settings."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from mixfunc_assets.guessing.guess import Guess
from mixfunc_assets.reading.column_names import plain
from mixfunc_assets.settings.base import UNKNOWN


@dataclass
class Group:
    """Files that one section can read."""

    guess: Guess
    # By file: all its columns, and those that have a role.
    headers: dict[str, list[str]] = field(default_factory=dict)
    roles: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    # Of a reference layer, with their rows in the samples.
    classes: Counter[str] = field(default_factory=Counter)

    @property
    def names(self) -> list[str]:
        return list(self.roles)

    @property
    def columns(self) -> dict[str, list[str]]:
        own = self.roles.values()
        return {
            role: list(dict.fromkeys(name for roles in own for name in roles[role]))
            for role in self.guess.columns
        }

    def admit(self, name: str, header: list[str], guess: Guess) -> bool:
        """Take the file in, if each role's names find its columns, and no other, in every file."""
        if (set(guess.columns), guess.keys) != (set(self.guess.columns), self.guess.keys):
            return False
        wider = replace(
            self, headers=self.headers | {name: header}, roles=self.roles | {name: guess.columns}
        )
        for role, names in wider.columns.items():
            if len(names) > 1 and any(name.isdigit() or name == UNKNOWN for name in names):
                return False
            for file, columns in wider.headers.items():
                present = {UNKNOWN, *map(plain, columns)}
                found = dict.fromkeys(name for name in map(plain, names) if name in present)
                if list(found) != list(map(plain, wider.roles[file][role])):
                    return False
        self.headers, self.roles = wider.headers, wider.roles
        return True


def patterns_for(own: list[str], every: list[str]) -> list[str]:
    """A glob for a folder whose files are all in the group, so that later ones are found too."""
    patterns = []
    for name in own:
        wide = Path(name).with_name("*" + "".join(Path(name).suffixes[-2:]))
        alike = [
            other
            for other in every
            if Path(other).parent == wide.parent and Path(other).match(wide.name)
        ]
        is_whole = (
            set(alike) <= set(own) and len(alike) == len(list(wide.parent.glob(wide.name))) > 1
        )
        patterns.append(wide.as_posix() if is_whole else name)
    return list(dict.fromkeys(patterns))
