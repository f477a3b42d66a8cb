"""From the parts of files that were read to parts with a zone and a cell for each row."""

import math
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from mixfunc_assets.features.text.analysis import with_tokens
from mixfunc_assets.features.text.word_lists import WordLists
from mixfunc_assets.fingerprints import PACKAGE, code_fingerprint, fingerprint
from mixfunc_assets.reading.geography import Geography
from mixfunc_assets.reading.rows import no_rows
from mixfunc_assets.settings import Compute
from mixfunc_assets.sources import Monthly
from mixfunc_assets.store import parts
from mixfunc_assets.store.ledger import Ledger
from mixfunc_assets.store.parts import Bundle, Part

_TEXT_BATCH_ROWS = 10_000
_HEAVY_POSTS = 100_000
_BUNDLE_ROWS = 250_000


def locate(
    ledger: Ledger, files: pd.DataFrame, kind: type[Monthly], geography: Geography, words: WordLists
) -> list[Part]:
    """A kind that the city lacks gets one empty part, so that its models need no special case."""
    rows = ledger.parts(files) or [ledger.empty_part(no_rows(kind))]
    if "text" in kind.roles:
        rows = tokenise(rows, words, ledger.derived, ledger.compute)
    change = partial(_located, kind=kind, geography=geography)
    # Never on a cluster: this takes less time than sending the zones there would.
    here = Compute(workers=ledger.compute.workers)
    folder = ledger.derived / "located" / kind.kind
    return parts.derive(
        parts.bundled(rows, _BUNDLE_ROWS),
        change,
        geography.key,
        folder,
        here,
        "locating",
        "threads",
    )


def tokenise(
    rows: list[Part], words: WordLists, derived: Path, compute: Compute, most: float = math.inf
) -> list[Part]:
    """Does nothing if more than `most` posts are still to be tokenised."""
    folder = derived / "tokenised"
    how = fingerprint(words, code_fingerprint(PACKAGE / "features/text"))
    # In pieces, so that a single new month keeps more than one core busy.
    pieces: list[Bundle] = [(piece,) for part in rows for piece in part.split(_HEAVY_POSTS)]
    made = (parts.derived(piece, folder, how) for piece in pieces)
    new = sum(part.row_count for part in made if not part.path.exists())
    if new > most:
        return []
    return parts.derive(
        pieces,
        partial(with_tokens, words=words),
        how,
        folder,
        compute,
        "tokenising posts",
        "processes" if new > _HEAVY_POSTS else "in_turn",
        _TEXT_BATCH_ROWS,
    )


def _located(rows: pa.Table, keys: pa.Array, kind: type[Monthly], geography: Geography) -> pa.Table:
    return kind.locate(rows, geography).append_column("file_key", keys)
