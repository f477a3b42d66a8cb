"""The name of a function that nothing could name, which earlier windows in a history may have."""

import re

UNNAMED = "unnamed"


def without_number(function: str) -> str:
    return re.sub(rf"^{UNNAMED}_\d+$", UNNAMED, function)
