"""Rows that a program holds: dicts, or a polars, pandas or Arrow frame.

They are saved as JSON Lines or Parquet and read like any file, under a name made from that content.
"""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import xxhash

from scorehouse.errors import UsageError
from scorehouse.ingest.importers.json_texts import texts_of
from scorehouse.store.home import HELD_ROWS

_ACCEPTED = "paths, dicts, or a polars, pandas or Arrow frame"
# A frame with one of these holds native records, whose fields are nested.
_NATIVE_COLUMNS = ("kind", "responses", "label_to_model")


@dataclass(frozen=True)
class Held:
    content: bytes

    @cached_property
    def name(self) -> str:
        return HELD_ROWS + xxhash.xxh3_64_hexdigest(self.content)


def inputs_of(given: Iterable[object]) -> list[str | Held]:
    """Return the paths and rows among a call's arguments, or raise UsageError."""
    found: list[str | Held] = []
    for each in given:
        if isinstance(each, Mapping):
            found.append(_of_dicts(_rows_in(each)))
        elif (one := _path_or_frame(each)) is not None:
            found.append(one)
        elif isinstance(each, Iterable) and not isinstance(each, bytes | bytearray | io.IOBase):
            found += [_of_dicts(each)] if _are_dicts(each) else _of_members(iter(each))
        else:
            raise UsageError(f"a warehouse loads {_ACCEPTED}, not {type(each).__name__}")
    return found


def _of_members(members: Iterator[object]) -> Iterator[str | Held]:
    for member in members:
        if isinstance(member, Mapping):
            yield _of_dicts(chain([member], members))
        elif (one := _path_or_frame(member)) is not None:
            yield one
        else:
            raise UsageError(
                f"a warehouse loads {_ACCEPTED}, not a {type(member).__name__} in a list"
            )


def _path_or_frame(given: Any) -> str | Held | None:
    if isinstance(given, str | os.PathLike):
        return os.fsdecode(given)
    if _is_a(given, "polars", "LazyFrame"):
        given = given.collect()
    is_pandas = _is_a(given, "pandas", "DataFrame")
    if not is_pandas and not hasattr(given, "__arrow_c_stream__"):
        return None
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        if _is_a(given, "polars", "DataFrame"):
            given = given.to_arrow()
        table = _of_pandas(given) if is_pandas else pa.table(given)
        if not table.num_rows or not set(_NATIVE_COLUMNS).isdisjoint(table.column_names):
            return _of_dicts(table.to_pylist())
        saved = io.BytesIO()
        pq.write_table(table.replace_schema_metadata().combine_chunks(), saved, store_schema=False)
    except (pa.ArrowException, TypeError, ValueError) as error:
        cause = f"this {type(given).__name__} cannot be read as a table ({error})"
        raise UsageError(f"a warehouse loads {_ACCEPTED}; {cause}") from None
    return Held(saved.getvalue())


def _is_a(given: object, library: str, name: str) -> bool:
    """Ask without importing the library: if it was never imported, this is none of its objects."""
    return isinstance(given, getattr(sys.modules.get(library), name, ()))


def _of_pandas(frame: Any) -> Any:
    import pyarrow as pa

    if named := [n for n in frame.index.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(named)
    columns = []
    for _, column in frame.items():
        try:
            columns.append(pa.array(column, from_pandas=True))
        except (pa.ArrowException, OverflowError):  # it mixes types, such as 0.5 and "n/a"
            cells = column.astype(object).where(column.notna(), None)
            texts = [each if isinstance(each, str | None) else _json(each) for each in cells]
            columns.append(pa.array(texts, pa.string()))
    names = (".".join(filter(None, map(str, n))) if isinstance(n, tuple) else n for n in frame)
    return pa.table(columns, list(map(str, names)))


def _rows_in(given: Mapping[Any, Any]) -> Iterable[object]:
    """A dict is one row, unless it is all lists: then those are columns."""
    columns = list(given.values())
    if not columns or not all(isinstance(each, list | tuple) for each in columns):
        return [given]
    if len(set(map(len, columns))) > 1:
        raise UsageError("the lists of a dict are its columns, and must have one length")
    return list(map(dict, map(zip, repeat(given), zip(*columns, strict=True))))


def _are_dicts(rows: object) -> bool:
    return isinstance(rows, Sequence) and set(map(type, rows)) == {dict}


def _of_dicts(rows: Iterable[object]) -> Held:
    """An iterator is written row by row, since it may yield one dict again with other values."""
    if isinstance(rows, Sequence) and _are_dicts(rows):
        with suppress(TypeError, ValueError, RecursionError):  # the loop below names the row
            return Held("\n".join([*texts_of(rows, _ENCODER), ""]).encode(errors="replace"))
    saved = io.BytesIO()
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, Mapping):
            raise UsageError(
                f"row {number} is a {type(row).__name__}, and those before it are dicts"
            )
        try:
            saved.write(_json(row).encode(errors="replace") + b"\n")
        except (TypeError, ValueError, RecursionError) as error:
            raise UsageError(f"row {number} cannot be written as JSON: {error}") from None
    return Held(saved.getvalue())


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "tolist") and "datetime" not in str(getattr(value, "dtype", "")):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if str(value) == object.__repr__(value):
        raise TypeError(f"a {type(value).__name__} has no text of its own")
    return str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain)
_json = _ENCODER.encode
