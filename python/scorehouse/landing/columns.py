"""Turns lists of decoded values into columns, with no Python code run for each value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from operator import attrgetter
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from scorehouse.records import values
from scorehouse.records.model import ALL

Tables = dict[str, pl.DataFrame]
Integers = NDArray[np.int64]

# What every record has, whatever its kind. Joined with its text, it makes `raw.records`.
HEADS = pl.Schema(
    {
        "record_no": pl.Int64(),
        "kind": pl.String(),
        "record_key": pl.String(),
        "recorded_at": pl.Datetime("us"),
    }
)

Score = Annotated[float, msgspec.Meta(ge=values.LOWEST_SCORE, le=values.TOP_SCORE)]
Cost = Annotated[float, msgspec.Meta(ge=0, le=values.MAX_COST_USD)]
Latency = Annotated[float, msgspec.Meta(ge=0, le=values.MAX_LATENCY_MS)]


class Shaped(NamedTuple):
    """Rows for the raw tables, and the numbers of the records that need the careful path."""

    tables: Tables
    odd: list[Any]  # arrays or series of record numbers


class Nested(NamedTuple):
    """The members of many lists, laid end to end."""

    items: list[Any]
    parent: Integers  # the index of each item's list
    place: Integers  # its index in that list
    sizes: Integers  # of each list


def field(items: Sequence[Any], name: str) -> list[Any]:
    return list(map(attrgetter(name), items))


def flatten(lists: Sequence[Any]) -> Nested:
    sizes = np.fromiter(map(len, lists), np.int64, len(lists))
    parent = np.repeat(np.arange(len(lists)), sizes)
    place = np.arange(len(parent)) - (np.cumsum(sizes) - sizes)[parent]
    return Nested(list(chain.from_iterable(lists)), parent, place, sizes)


def texts(items: Sequence[Any], name: str) -> pl.Series:
    return pl.Series(name, field(items, name), pl.String)


def ids(items: Sequence[Any], name: str) -> pl.Series:
    """Read a field that may be text or a whole number as text."""
    given = field(items, name)
    try:
        return pl.Series(name, given, pl.String)
    except TypeError:
        return pl.Series(name, [None if one is None else str(one) for one in given], pl.String)


def times(given: list[datetime | None]) -> pl.Series:
    # Not through Arrow: pandera sets PYARROW_IGNORE_TIMEZONE, which drops a time's offset.
    return pl.Series("recorded_at", given, pl.Datetime("us", "UTC")).dt.replace_time_zone(None)


def reals(given: list[Any], places: int | None = None) -> pl.Series:
    """Return numbers, rounded half up as their decimal spelling would be."""
    column = pa.array(given, pa.float64())
    if places is None or column.null_count == len(column):
        return pl.Series(column)
    numbers, unit = column.to_numpy(zero_copy_only=False), 10.0**places
    below = np.floor(numbers * unit)
    # The quotient is the very double that the half-way spelling parses to.
    return pl.Series((below + (numbers >= (below + 0.5) / unit)) / unit, nan_to_null=True)


def spending(items: Sequence[Any]) -> dict[str, pl.Series]:
    return {
        "cost_usd": reals(field(items, "cost_usd"), values.COST_PLACES),
        "latency_ms": reals(field(items, "latency_ms")),
    }


def heads(numbers: Integers, kind: str, keys: pl.Series, moments: pl.Series) -> pl.DataFrame:
    return pl.DataFrame(
        {"record_no": numbers, "kind": kind, "record_key": keys, "recorded_at": moments}, HEADS
    )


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


def repeated(keys: Integers) -> NDArray[np.bool_]:
    """Mark each key that an earlier one equals."""
    order = np.argsort(keys, kind="stable")
    marks = np.zeros(len(keys), np.bool_)
    marks[order[1:]] = np.diff(keys[order]) == 0
    return marks


def codes(names: Iterable[str], table: dict[str, int]) -> Integers:
    return np.fromiter(map(table.__getitem__, names), np.int64)
