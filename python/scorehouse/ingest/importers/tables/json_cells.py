"""Makes columns of cells from JSON, with no Python code run for each value.

polars and DuckDB would respell numbers and keep the first of two equal keys. So the decoder is the
one that reads single records, and `map` drives it: every loop here runs in C.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import compress, repeat
from typing import Any

import msgspec
import polars as pl

from scorehouse.ingest.importers.json_texts import texts_of
from scorehouse.ingest.importers.tables.sheet import exact
from scorehouse.records import limits

_TEXT, _NULL, _BOOLEAN, _NUMBER, _NESTED = range(5)
_KINDS = {str: _TEXT, type(None): _NULL, bool: _BOOLEAN, int: _NUMBER, float: _NUMBER}
_NESTED_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def objects_in(texts: Sequence[bytes]) -> list[dict[str, Any]] | None:
    """Return what `decode_json` would; None unless every text is a sound object."""
    try:
        openings = pl.Series(texts, dtype=pl.Binary).cast(pl.String).str.count_matches(r"[\[{]")
        if any(limits.is_too_deep(texts[n]) for n in (openings > limits.MAX_DEPTH).arg_true()):
            return None
        values = _decoded(texts)
    except (msgspec.DecodeError, ValueError, pl.exceptions.PolarsError):
        return None
    return values if set(map(type, values)) == {dict} else None


def _decoded(texts: Sequence[bytes]) -> list[Any]:
    try:
        return list(map(msgspec.json.decode, texts))
    except msgspec.DecodeError:
        # Python programs write NaN. Texts that are sound but for that can be read as one array.
        list(map(msgspec.json.decode, map(bytes.replace, texts, repeat(b"NaN"), repeat(b"null"))))
        return list(json.loads(b"[%b]" % b",".join(texts)))


def cells_of(values: list[Any]) -> tuple[pl.Series, bool]:
    """Return `cell_of` each JSON value, not yet trimmed, and whether any is a number."""
    if set(map(type, values)) <= {str, type(None)}:
        return pl.Series(values, dtype=pl.String), False
    kinds = pl.Series(list(map(_KINDS.get, map(type, values), repeat(_NESTED))))
    is_nested, is_number = kinds == _NESTED, kinds == _NUMBER
    nested = texts_of(list(compress(values, is_nested.to_list())), _NESTED_ENCODER)
    printed = pl.Series(list(map(str, values)))
    printed.scatter(is_nested.arg_true(), pl.Series(nested, dtype=pl.String))
    huge = printed.filter(is_number & printed.str.contains("e+", literal=True)).unique()
    cells = (
        pl.when(is_number)
        .then(printed.replace({each: str(exact(each)) for each in huge}).str.strip_suffix(".0"))
        .when(kinds == _BOOLEAN)
        .then(printed.str.to_lowercase())
        .when(kinds != _NULL)
        .then(printed)
    )
    return pl.select(cells).to_series(), bool(is_number.any())
