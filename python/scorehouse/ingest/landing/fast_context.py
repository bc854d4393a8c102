"""The fast paths' share of the fields that may hold any JSON: tags, variants and the like.

They are kept as bytes, and the careful path's own function reads each distinct spelling once.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any

import msgspec
import polars as pl

from scorehouse.ingest.landing import columns
from scorehouse.ingest.landing.columns import Gathered, Integers
from scorehouse.records import keys
from scorehouse.records.context import grader_of, log_of, tags_of
from scorehouse.records.decoding import decode_json
from scorehouse.records.model import RecordError, Repair
from scorehouse.records.values import any_text
from scorehouse.records.variants import holds_secret, variant_of

ABSENT = msgspec.Raw()
IS_ODD = "is_odd"


class WithContext(msgspec.Struct, gc=False, kw_only=True):
    cluster: msgspec.Raw = ABSENT
    tags: msgspec.Raw = ABSENT
    metadata: msgspec.Raw = ABSENT
    log: msgspec.Raw = ABSENT
    variant: msgspec.Raw = ABSENT


class WithTexts(WithContext, gc=False, kw_only=True):
    description: Any = None
    input: Any = None
    output: Any = None
    expected: Any = None
    reason: Any = None
    input_tokens: Any = None
    output_tokens: Any = None
    error: str | None = None


class WithGrader(WithTexts, gc=False, kw_only=True):
    grader: msgspec.Raw = ABSENT
    grader_kind: msgspec.Raw = ABSENT


# Most records have none of these fields. Spelt out, looking for them takes a fraction of the time.
def gather(into: Gathered, items: Sequence[WithContext]) -> None:
    has_any = [1 for e in items if e.cluster or e.tags or e.metadata or e.log or e.variant]
    gather_json(into, items, WithContext.__struct_fields__, bool(has_any))


def gather_graded(into: Gathered, items: Sequence[WithGrader]) -> None:
    gather(into, items)
    has_any = [1 for each in items if each.grader or each.grader_kind]
    gather_json(into, items, ("grader", "grader_kind"), bool(has_any))


def gather_json(
    into: Gathered, items: Sequence[Any], names: Sequence[str], has_any: bool = True, of: str = ""
) -> None:
    for name in names:
        given = list(map(attrgetter(name), items)) if has_any else []
        into[of + name] += map(bytes, given) if any(given) else [b""] * len(items)


def distinct(*given: list[bytes]) -> tuple[list[tuple[bytes, ...]], list[int]]:
    """Return the distinct rows of these columns, and the place of each row among them."""
    if not any(map(any, given)):
        return [(b"",) * len(given)], [0] * len(given[0])
    places: dict[tuple[bytes, ...], int] = {}
    indexes = [places.setdefault(row, len(places)) for row in zip(*given, strict=True)]
    return list(places), indexes


def read_distinct(
    read: Callable[..., Sequence[object]], schema: dict[str, Any], *given: list[bytes]
) -> pl.DataFrame:
    """Return what `read` makes of each row, and `is_odd` where it raises RecordError."""
    spellings, places = distinct(*given)
    rows = []
    for spelling in spellings:
        try:
            rows.append((*read(*(decode_json(each) if each else None for each in spelling)), False))
        except RecordError:
            rows.append((*[None] * len(schema), True))
    table = pl.DataFrame(rows, {**schema, IS_ODD: pl.Boolean}, orient="row")
    if len(rows) == 1:
        return pl.DataFrame([column.new_from_index(0, len(places)) for column in table])
    return table[places]


def variants(given: list[bytes]) -> pl.DataFrame:
    """Return `variant`, and `variant_key` for a record's key. One with a secret is odd."""
    return read_distinct(_variant, {"variant": pl.String, "variant_key": pl.String}, given)


def graders(gathered: Mapping[str, list[bytes]]) -> pl.DataFrame:
    schema = {"grader": pl.String, "is_human": pl.Boolean, "grader_key": pl.String}
    return read_distinct(_grader, schema, gathered["grader"], gathered["grader_kind"])


def heads(
    gathered: Gathered, numbers: Integers, kind: str, key: pl.Series, moments: pl.Series
) -> tuple[pl.DataFrame, list[Any]]:
    """Return what every record has, and the numbers of those that are odd in it."""
    log_schema = {name: columns.HEADS[name] for name in ("log_of", "log_at", "is_unfinished")}
    parts = [
        read_distinct(lambda one: [any_text(one)], {"cluster": pl.String}, gathered["cluster"]),
        read_distinct(_tags, {"tags": pl.String}, gathered["tags"], gathered["metadata"]),
        read_distinct(_log, log_schema, gathered["log"]),
    ]
    context = {column.name: column for part in parts for column in part}
    frame = columns.lay_out(
        "heads",
        gathered,
        record_no=numbers,
        kind=kind,
        record_key=key,
        recorded_at=moments,
        **context,
    )
    return frame, [columns.odd_heads(frame), *odd(numbers, *parts)]


def odd(numbers: Integers, *parts: pl.DataFrame) -> list[Integers]:
    return [numbers[part[IS_ODD].to_numpy()] for part in parts]


def _tags(tags: object, metadata: object) -> Sequence[object]:
    return [tags_of(tags, metadata)]


def _log(given: object) -> Sequence[object]:
    repairs: list[Repair] = []
    log = log_of(given, repairs)
    if repairs:
        raise RecordError(repairs[0].reason)
    return log


def _variant(given: object) -> Sequence[object]:
    if holds_secret(given):
        raise RecordError("the record must be written again without its secret")
    variant = variant_of(given)
    return variant, keys.variant_part(variant)


def _grader(name: object, kind: object) -> Sequence[object]:
    grader, is_human = grader_of(name, kind)
    return grader, is_human, keys.grader_part(grader)
