"""Column names, and the cells that every shape of row reads alike."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from scorehouse.ingest.importers.tables.numbers import NOTHING, Numbers
from scorehouse.records.context import MAX_TAG_LENGTH
from scorehouse.records.decoding import decode_json
from scorehouse.records.model import RecordError
from scorehouse.records.secrets import without_secrets

# A row's cells by column name. Empty cells are left out.
Row = dict[str, str]

TEXTS = ("input", "output", "expected", "reason")
TOKENS = ("input_tokens", "output_tokens")

_OBJECT_FIELDS = frozenset(("tags", "metadata", "log"))
_COUNT = re.compile(r"\d{1,15}|\d{1,3}([,. ]\d{3}){1,4}")
_NO_TAG = re.compile(r"kind|(.*_|question|prompt)?id|column_\d+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_DAYS_WITH_COMMA = re.compile(r"\d{5,},\d+")
# An unknown column of one of these names would be taken for part of the native record.
_NATIVE_FIELDS = frozenset(
    "kind scores weights responses reviews rankings label_to_model order_known".split()  # noqa: SIM905
)


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """Return one key for `run_id`, `Run ID` and `runId`."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", name[:200]).casefold())


def by_key(*names: str, **aliases: tuple[str, ...]) -> dict[str, str]:
    """Return known columns by the key of each of their spellings."""
    other = {key_of(alias): name for name, spellings in aliases.items() for alias in spellings}
    return other | {key_of(name): name for name in (*names, *aliases)}


@lru_cache(maxsize=4096)
def unknown_name(name: str) -> str:
    plain = "_".join(name.lower().split())
    return f"column_{plain}" if plain in _NATIVE_FIELDS else plain


def time_of(cell: str) -> str | None:
    if len(cell) < 5 and cell.lower() in NOTHING:
        return None
    return cell.replace(",", ".") if "," in cell and _DAYS_WITH_COMMA.fullmatch(cell) else str(cell)


def json_in(cell: str) -> Any:
    """Return the list or object that a cell holds as JSON; else the cell."""
    try:
        return decode_json(cell.encode()) if cell.startswith(("[", "{")) else cell
    except RecordError:
        return cell


def read_common(row: Mapping[str, str], numbers: Numbers) -> dict[str, Any]:
    """Return the row as fields, with its time, cost and latency read."""
    fields: dict[str, Any] = dict(row)
    for column in ("timestamp", "timestamp_utc"):
        if column in row:
            put(fields, column, time_of(row[column]))
    for column in ("cost_usd", "latency_ms"):
        if column in row:
            put(fields, column, numbers.amount(row[column], column))
    for column in TOKENS:
        if count := _COUNT.fullmatch(row.get(column, "")):
            fields[column] = int(_NOT_ALPHANUMERIC.sub("", count[0]))
    if "variant" in row:
        fields["variant"] = _variant_in(row["variant"])
    return fields


def with_tags(fields: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Return the fields with `tags`: those that a cell holds as JSON, and the other short cells."""
    fields = dict(fields)
    tags: dict[str, Any] = {}
    for name in _OBJECT_FIELDS & fields.keys():
        cell = fields.pop(name)
        if name != "log" and isinstance(stated := json_in(cell), dict):
            tags |= stated
        else:
            fields[f"column_{name}"] = cell
    tags = {n: cell for n, cell in fields.items() if n not in known and _is_tag(n, cell)} | tags
    put(fields, "tags", tags or None)
    return fields


def _is_tag(column: str, cell: object) -> bool:
    if not isinstance(cell, str) or len(cell) > MAX_TAG_LENGTH or cell.startswith(("[", "{")):
        return False
    return can_tag(column)


@lru_cache(maxsize=4096)
def can_tag(column: str) -> bool:
    return not _NO_TAG.fullmatch(column) and not names_a_secret(column)


def names_a_secret(column: str) -> bool:
    # Asked with a value that looks like a key, so that a column of keys is found too.
    return not without_secrets({column: "0" * 32})


def _variant_in(cell: str) -> Any:
    """Return a variant: the settings that a cell holds as JSON, or its text."""
    return settings if isinstance(settings := json_in(cell), dict) else str(cell)


def put(fields: dict[str, Any], name: str, value: object) -> None:
    if value is None:
        fields.pop(name, None)
    else:
        fields[name] = value
