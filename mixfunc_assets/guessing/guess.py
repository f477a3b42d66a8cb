"""What `init` has found out about a file, and what it must ask."""

from dataclasses import dataclass, field

from mixfunc_assets.settings.base import UNKNOWN


@dataclass
class Guess:
    # By role: its column, or several of which each row takes the first that has a value.
    columns: dict[str, list[str]] = field(default_factory=dict)
    # The section's other keys.
    keys: dict[str, object] = field(default_factory=dict)
    # By role or key: the question for the user, and the reason for a value that may surprise.
    questions: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)

    def column(self, role: str) -> str | None:
        """The role's column, or the last resort among several. None if it is not known."""
        name = self.columns.get(role, [UNKNOWN])[-1]
        return None if name == UNKNOWN else name

    def take(self, role: str, candidates: list[str], otherwise: list[str] | None = None) -> None:
        """The only candidate, or a question. A required role is chosen from `otherwise` if none."""
        if len(candidates) == 1:
            self.columns[role] = candidates
        elif candidates or otherwise is not None:
            self.ask_column(role, candidates or otherwise or [], is_optional=otherwise is None)

    def ask_column(self, role: str, among: list[str], is_optional: bool, why: str = "") -> None:
        self.columns[role] = [UNKNOWN]
        way_out = ". If none is meant, delete the line." if is_optional else ""
        self.questions[role] = f"{why} Choose {role} from: {', '.join(among)}{way_out}".strip()

    def ask_key(self, key: str, question: str) -> None:
        self.keys[key] = UNKNOWN
        self.questions[key] = question

    def set_key(self, key: str, value: object, reason: str) -> None:
        self.keys[key] = value
        self.notes[key] = reason
