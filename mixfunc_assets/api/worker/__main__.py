"""Answers the call that lies in the folder."""

import pickle
import pkgutil
import re
import sys
import traceback
from pathlib import Path

from mixfunc_assets import garbage
from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.terminal import harmless


def main(folder: Path) -> None:
    garbage.collect_rarely()
    function, arguments = pickle.loads((folder / "call").read_bytes())
    try:
        answer = pkgutil.resolve_name(function)(*arguments)
    except (MixfuncError, OSError) as error:
        message = re.sub(r"--warehouse (/\S+)\.", r'warehouse="\1".', harmless(str(error)))
        answer = MixfuncError(message.replace("--warehouse", "warehouse="))
    except Exception as error:
        answer = MixfuncError(f"mixfunc failed unexpectedly: {type(error).__name__}: {error}")
        answer.add_note(traceback.format_exc())
    with (folder / "unfinished").open("wb") as file:
        pickle.dump(answer, file)
    (folder / "unfinished").replace(folder / "answer")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
