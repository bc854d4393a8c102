"""The fast paths' share of `raw.texts`: by column, what records/texts.py does for one record."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from scorehouse.ingest.contracts import SCHEMAS
from scorehouse.ingest.landing import columns
from scorehouse.ingest.landing.columns import Gathered, Integers
from scorehouse.ingest.landing.fast_context import WithTexts
from scorehouse.records import texts
from scorehouse.records.texts import TEXT_FIELDS, TOKEN_FIELDS

_WORDED = (*TEXT_FIELDS, "error")
_PLACES, _COUNT = "texts place", "texts count"


def gather(into: Gathered, items: Sequence[WithTexts]) -> None:
    """Only records that have any are gathered. Spelt out, the others cost next to nothing."""
    places = [
        place
        for place, e in enumerate(items)
        if not (
            e.input is e.output is e.expected is e.reason is e.description is e.error is None
            and e.input_tokens is e.output_tokens is None
        )
    ]
    _note_places(into, places, len(items))
    columns.gather(into, [items[place] for place in places], (*_WORDED, *TOKEN_FIELDS), "texts ")


def gather_councils(into: Gathered, councils: Sequence[Any], has_prose: bool) -> None:
    places = [place for place, each in enumerate(councils) if has_prose or each.query is not None]
    _note_places(into, places, len(councils))
    into["texts input"] += [councils[place].query for place in places]
    into["texts reason"] += (
        [texts.joined_reviews((r.reviewer, r.text) for r in each.reviews) for each in councils]
        if has_prose
        else [None] * len(places)
    )


def _note_places(into: Gathered, places: list[int], count: int) -> None:
    [before] = into[_COUNT] or [0]
    into[_PLACES] += [before + place for place in places]
    into[_COUNT] = [before + count]


def shape(gathered: Gathered, numbers: Integers) -> pl.DataFrame:
    if not (places := gathered[_PLACES]):
        return pl.DataFrame(schema=SCHEMAS["texts"])
    nothing = [None] * len(places)
    given = {name: _texts(gathered[f"texts {name}"] or nothing) for name in _WORDED}
    counts = {name: _counts(gathered[f"texts {name}"] or nothing) for name in TOKEN_FIELDS}
    return lay_out(numbers[places], given | counts)


def lay_out(numbers: Integers, given: Mapping[str, pl.Series]) -> pl.DataFrame:
    """`given` has a column of texts for each text and `error`, and of numbers for the tokens."""
    frame = pl.DataFrame(
        {"record_no": numbers}
        | {name: _readable(given[name]) for name in _WORDED}
        | {name: given[name] for name in TOKEN_FIELDS}
    )
    tokens = pl.col(TOKEN_FIELDS)
    return (
        frame.with_columns(pl.col("reason").fill_null(texts.ERROR_PREFIX + pl.col("error")))
        .select(
            "record_no",
            pl.col(TEXT_FIELDS).str.slice(0, texts.MAX_TEXT_LENGTH),
            pl.when(tokens.is_between(0, texts.MAX_TOKENS) & (tokens % 1 == 0)).then(tokens),
        )
        .filter(pl.any_horizontal(pl.exclude("record_no").is_not_null()))
        .cast(SCHEMAS["texts"])
    )


def _texts(given: list[Any]) -> pl.Series:
    if set(map(type, given)) <= {str, type(None)}:
        return columns.texts(given)
    return columns.texts([v if isinstance(v, str) else texts.readable(v) for v in given])


def _counts(given: list[Any]) -> pl.Series:
    return columns.reals(
        [v if type(v) is int and 0 <= v <= texts.MAX_TOKENS else _count(v) for v in given]
    )


def _count(value: object) -> int | None:
    return None if value is None else texts.token_count(value)


def _readable(column: pl.Series) -> pl.Series:
    if column.null_count() == len(column):
        return column
    start, sign = texts.SIGNS_OF_MESSAGES
    places = (column.str.starts_with(start) & column.str.contains(sign, literal=True)).arg_true()
    if len(places):
        column = column.clone().scatter(places, list(map(texts.readable, column[places])))
    kept = pl.when(~columns.is_blank("text")).then("text")
    return column.to_frame("text").select(kept).to_series()
