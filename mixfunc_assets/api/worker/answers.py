"""A section as `init` drafts it, with the caller's answers in place of its guesses."""

import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

from mixfunc_assets.api.request import Given
from mixfunc_assets.onboarding.writing import TODO, toml
from mixfunc_assets.settings.base import UNKNOWN
from mixfunc_assets.settings.sources import PLACE_ROLES
from mixfunc_assets.sources import KINDS

_HEADER = re.compile(r"^(?=\[\[?\w+\]\]?$)", re.MULTILINE)
# Keys that were told from the values of a role's column, and do not hold for another column.
_TOLD_FROM = {"class": "classes", "occupied": "hired", "day_type": "day_types"}
_EXAMPLES = {
    "classes": '{"residential": [...], ...}',
    "crs": '"EPSG:..."',
    "time_format": '"%d/%m/%Y %H:%M"',
}


@dataclass
class Section:
    kind: str
    keys: dict[str, Any]
    columns: dict[str, Any]
    # By key or role: what `init` asks about it.
    questions: dict[str, str] = field(default_factory=dict)
    # The roles whose columns the caller has changed.
    changed: set[str] = field(default_factory=set)

    @property
    def values(self) -> dict[str, Any]:
        return self.keys | ({"columns": self.columns} if self.columns else {})

    def answer(self, given: Given) -> None:
        self.changed = {r for r, own in given.columns.items() if self.columns.get(r) != own}
        kind = KINDS[self.kind]
        for prefix in kind.places:
            self._drop_other_forms_of_place(prefix, given)
        if kind.time_role in self.changed:
            self._forget("clock", "time_format", "timezone")
        if {"clock", "timezone"} & set(given.keys):
            self._forget("clock", "timezone")
        for role, key in _TOLD_FROM.items():
            if role in self.changed:
                self._forget(key)
            if role in self.changed and given.columns[role] is not None:
                self.keys[key] = UNKNOWN
                self.questions[key] = "Say what its values mean."
        taken = [given.columns[role] for role in self.changed]
        for role, column in self.columns.items():
            if column in taken and role not in given.columns:
                self.columns[role] = UNKNOWN
                self.questions[role] = f'"{column}" has another role now. Choose {role} anew.'
        self.columns = {r: c for r, c in (self.columns | given.columns).items() if c is not None}
        self.keys |= given.keys

    def open_questions(self, given: Given) -> list[str]:
        """Each with the argument that answers it."""
        roles = [role for role, column in self.columns.items() if column == UNKNOWN]
        keys = [key for key, value in self.keys.items() if _is_open(value)]
        if not (roles or keys):
            return []
        arguments = [f"{key}={_EXAMPLES.get(key, '...')}" for key in keys]
        if roles:
            arguments.insert(0, "columns={" + ", ".join(f"{toml(r)}: ..." for r in roles) + "}")
        cure = f"  Answer with mixfunc.Source({given.label}, {', '.join(arguments)})."
        if not set(roles) <= set(KINDS[self.kind].required_roles()):
            cure += " None leaves a role out."
        return [*(self._question(given, name) for name in roles + keys), cure]

    def notes(self, given: Given) -> list[str]:
        """How it is read, and what `init` would only remark on."""
        roles = ", ".join(f"{role} = {toml(column)}" for role, column in self.columns.items())
        answered = {*given.keys, *given.columns}
        remarks = [
            f"{text} ({key}=)" for key, text in self.questions.items() if key not in answered
        ]
        return [f"{given.label}: {text}" for text in (roles, *remarks) if text]

    def _question(self, given: Given, name: str) -> str:
        time = {"time_format": KINDS[self.kind].time_role, "clock": KINDS[self.kind].time_role}
        role = ({key: role for role, key in _TOLD_FROM.items()} | time).get(name)
        column = self.columns.get(str(role), UNKNOWN)
        where = given.label if column == UNKNOWN else f"{given.label}, column {toml(column)}"
        return f"{where}: {self.questions.get(name, name).rstrip('.')}."

    def _drop_other_forms_of_place(self, prefix: str, given: Given) -> None:
        forms = {prefix + role for role in (*PLACE_ROLES, "zone", "station")}
        if not (answered := {role for role in forms if given.columns.get(role) is not None}):
            return
        axes = {prefix + "lon", prefix + "lat"}
        if not answered & axes and axes & set(self.columns) and self.keys.get("crs") == UNKNOWN:
            self._forget("crs")
        self._forget(*forms - (axes if answered & axes else answered))

    def _forget(self, *names: str) -> None:
        for known in (self.keys, self.columns, self.questions):
            for name in names:
                known.pop(name, None)


def sections(draft: str) -> list[Section]:
    return [_section(text) for text in _HEADER.split(draft)[1:]]


def _section(text: str) -> Section:
    [(kind, values)] = tomllib.loads(text).items()
    keys = values[0] if isinstance(values, list) else values
    section, table, question = Section(kind, keys, keys.pop("columns", {})), "", ""
    for line in text.split("\n"):
        if line.startswith("["):
            table = line.strip("[]").partition(".")[2]
        elif line.startswith(TODO):
            question = re.sub(r"^.*?\.parquet: ", "", line.removeprefix(TODO))
        elif question and (key := re.match(r"(?:# )?(\w+) = ", line)):
            section.questions[key[1] if table in ("", "columns") else table], question = (
                question,
                "",
            )
    return section


def _is_open(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_is_open, value.values()))
    return value in (UNKNOWN, [UNKNOWN])
