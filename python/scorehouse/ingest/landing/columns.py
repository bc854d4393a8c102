"""Turns lists of decoded values into columns, with no Python code run for each value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from scorehouse.ingest.contracts import SCHEMAS
from scorehouse.records import keys, values
from scorehouse.records.model import ALL
from scorehouse.store.raw_fields import Field
from scorehouse.store.raw_tables import TABLES

Tables = dict[str, pl.DataFrame]
Gathered = defaultdict[str, list[Any]]  # the values of each field, for a whole batch
Integers = NDArray[np.int64]

# What every record has, whatever its kind. Joined with its text, it makes `raw.records`.
_AS_READ = ("load_id", "line", "text_hash", "payload")
HEADS = pl.Schema({name: kind for name, kind in SCHEMAS["records"].items() if name not in _AS_READ})

_ON_THE_SCALE = msgspec.Meta(ge=values.LOWEST_SCORE, le=values.TOP_SCORE)
# A whole score stays an int, which Python need not allocate.
Score = Annotated[int, _ON_THE_SCALE] | Annotated[float, _ON_THE_SCALE]
Cost = Annotated[float, msgspec.Meta(ge=0, le=values.MAX_COST_USD)]
Latency = Annotated[float, msgspec.Meta(ge=0, le=values.MAX_LATENCY_MS)]


class Shaped(NamedTuple):
    """Rows for the raw tables, and the numbers of the records that need the careful path."""

    tables: Tables
    odd: list[Any]  # arrays or series of record numbers


class Nesting(NamedTuple):
    """Where the members of many lists came from, once they are laid end to end."""

    parent: Integers  # the index of each member's list
    place: Integers  # its index in that list
    sizes: Integers  # of each list


def nesting(lengths: list[int]) -> Nesting:
    sizes = np.array(lengths, np.int64)
    parent = np.repeat(np.arange(len(sizes)), sizes)
    return Nesting(parent, np.arange(len(parent)) - (np.cumsum(sizes) - sizes)[parent], sizes)


def gather(into: Gathered, items: Sequence[Any], names: Iterable[str], prefix: str = "") -> None:
    for name in names:
        into[prefix + name] += map(attrgetter(name), items)


def stored_fields(struct: Any, *tables: str) -> list[str]:
    """Return the decoded fields of a msgspec struct that these tables have a column for."""
    names = {name for table in tables for name in TABLES[table].fields} - {"kind"}
    fields = msgspec.structs.fields(struct)
    return [each.name for each in fields if each.name in names and each.type is not msgspec.Raw]


def members(into: Gathered, items: Sequence[Any], name: str) -> list[Any]:
    """Gather the length of a field that holds a collection, and return all their members."""
    collections = list(map(attrgetter(name), items))
    into[f"{name} length"] += map(len, collections)
    return list(chain.from_iterable(collections))


def texts(given: list[Any]) -> pl.Series:
    return pl.Series(given, dtype=pl.String)


def ids(given: list[Any]) -> pl.Series:
    """Read values that may be text or whole numbers as text."""
    try:
        return texts(given)
    except TypeError:
        return texts([None if one is None else str(one) for one in given])


def times(given: list[datetime | None]) -> pl.Series:
    # Not through Arrow, which drops a time's offset if PYARROW_IGNORE_TIMEZONE is set.
    return pl.Series("recorded_at", given, pl.Datetime("us", "UTC")).dt.replace_time_zone(None)


def reals(given: list[Any], places: int | None = None) -> pl.Series:
    with suppress(TypeError, ValueError):  # small whole numbers, as most scores are, go far faster
        return pl.Series(np.frombuffer(bytes(given), np.uint8).astype(np.float64))
    column = pl.Series(pa.array(given, pa.float64()))
    return column if places is None else rounded(column, places)


def rounded(column: pl.Series, places: int) -> pl.Series:
    """Round numbers half up, as their decimal spelling would be."""
    if column.null_count() == len(column):
        return column
    numbers, unit = column.to_numpy(), 10.0**places
    if not (numbers > np.floor(numbers)).any():
        return column
    below = np.floor(numbers * unit)
    # The quotient is the very double that the half-way spelling parses to.
    return pl.Series((below + (numbers >= (below + 0.5) / unit)) / unit, nan_to_null=True)


def lay_out(table: str, gathered: Gathered, **worked_out: Any) -> pl.DataFrame:
    """Lay out a table. A column that is not worked out is the gathered field of its name."""
    schema = HEADS if table == "heads" else SCHEMAS[table]
    fields = TABLES["records" if table == "heads" else table].fields
    data = {
        name: worked_out[name] if name in worked_out else _column(fields[name], gathered[name])
        for name in schema
    }
    return pl.DataFrame(data, schema)


def _column(field: Field, given: list[Any]) -> pl.Series | list[Any]:
    if field.type == "double" or field.places is not None:
        return reals(given, field.places)
    return ids(given) if field.type == "varchar" else given


def joined(*columns: str) -> pl.Expr:
    """Join the parts of a key, as `keys.joined` does."""
    parts = (
        pl.col(name).str.replace_many(keys.ESCAPES) if name != "attempt" else pl.col(name)
        for name in columns
    )
    return pl.concat_str(parts, separator=keys.SEPARATOR)


def where(frame: pl.DataFrame, *conditions: pl.Expr) -> pl.Series:
    """Return the record numbers of the rows that meet any of the conditions."""
    return frame.select(pl.col("record_no").filter(pl.any_horizontal(conditions))).to_series()


def is_blank(*columns: str) -> pl.Expr:
    return pl.any_horizontal(pl.col(columns).str.contains(r"^[\s\x1c-\x1f]*$"))


def is_reserved(column: str) -> pl.Expr:
    return pl.col(column) == ALL


def odd_heads(frame: pl.DataFrame) -> pl.Series:
    out_of_range = ~pl.col("recorded_at").is_between(datetime.min, datetime.max)
    return where(frame, is_blank("record_key"), out_of_range)


def repeated(codes: Integers) -> NDArray[np.bool_]:
    """Mark each code that an earlier one equals."""
    order = np.argsort(codes, kind="stable")
    marks = np.zeros(len(codes), np.bool_)
    marks[order[1:]] = np.diff(codes[order]) == 0
    return marks
