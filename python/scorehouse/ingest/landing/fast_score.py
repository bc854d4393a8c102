"""The fast path for clean score records. It leaves odd ones to the careful path."""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

import msgspec
import polars as pl

from scorehouse.ingest.contracts import SCHEMAS
from scorehouse.ingest.landing import columns, fast_context, fast_texts
from scorehouse.ingest.landing.columns import Cost, Gathered, Integers, Latency, Shaped
from scorehouse.ingest.landing.fast_context import ABSENT, WithGrader
from scorehouse.records import keys
from scorehouse.records.case import MAX_ATTEMPT
from scorehouse.records.model import DEFAULT_SUITE, NO_RUN, SCORE, RecordError, VerdictWords
from scorehouse.records.score import groups_of, value_of

_NAMES = ("run_id", "model_id", "suite_id", "case_id", "metric")
_GROUP = pl.Struct({"group_id": pl.String, "depth": pl.Int32, "weight": pl.Float64})


class _Score(WithGrader, gc=False):
    model_id: str | int
    case_id: str | int
    metric: str
    kind: Literal["score"] = "score"
    run_id: str | int | None = None
    suite_id: str | int | None = None
    attempt: Annotated[int, msgspec.Meta(ge=0, le=MAX_ATTEMPT)] = 1
    value: float | bool | str | None = None
    direction: Literal["higher", "lower"] | None = None
    groups: msgspec.Raw = ABSENT
    timestamp_utc: datetime | None = None
    timestamp: datetime | None = None
    cost_usd: Cost | None = None
    latency_ms: Latency | None = None
    # These could make it a record of another kind, or several.
    responses: None = None
    label_to_model: None = None
    classification: None = None
    credit: None = None
    scores: None = None
    metrics: None = None


_GATHERED_FIELDS = (
    *columns.stored_fields(_Score, "records", "scores"),
    *("timestamp_utc", "timestamp", "error"),
)


class FastScores:
    decoder = msgspec.json.Decoder(_Score)

    def __init__(self, words: VerdictWords) -> None:
        self._words = words

    def gather(self, scores: list[_Score], into: Gathered) -> None:
        columns.gather(into, scores, _GATHERED_FIELDS)
        fast_context.gather_graded(into, scores)
        fast_texts.gather(into, scores)
        fast_context.gather_json(into, scores, ["groups"])

    def shape(self, scores: Gathered, numbers: Integers) -> Shaped:
        variants, graders = fast_context.variants(scores["variant"]), fast_context.graders(scores)
        value, word, is_unread = self._values(scores["value"])
        frame = columns.lay_out(
            "scores",
            scores,
            record_no=numbers,
            run_id=columns.ids(scores["run_id"]).fill_null(NO_RUN),
            suite_id=columns.ids(scores["suite_id"]).fill_null(DEFAULT_SUITE),
            variant=variants["variant"],
            value=value,
            word=word,
            **graders.to_dict(),
        )
        moments = columns.times(scores["timestamp_utc"]).fill_null(
            columns.times(scores["timestamp"])
        )
        key = score_key(frame, variants, graders, moments)
        heads, odd = fast_context.heads(scores, numbers, SCORE, key, moments)
        groups = fast_context.read_distinct(_groups, {"group": pl.List(_GROUP)}, scores["groups"])
        has_no_error = columns.is_blank("error").fill_null(True)
        odd += fast_context.odd(numbers, variants, graders, groups)
        odd.append(
            columns.where(
                frame.with_columns(error=columns.texts(scores["error"]), is_unread=is_unread),
                columns.is_blank(*_NAMES),
                columns.is_reserved("suite_id"),
                pl.col("is_unread"),
                pl.col("value").is_null() & pl.col("word").is_null() & has_no_error,
            )
        )
        members = groups.select("group", record_no=numbers).filter(pl.col("group").list.len() > 0)
        score_groups = members.explode("group", empty_as_null=False).unnest("group")
        tables = {
            "heads": heads,
            "scores": frame,
            "texts": fast_texts.shape(scores, numbers),
            "score_groups": score_groups.select(SCHEMAS["score_groups"].names()),
        }
        return Shaped(tables, odd)

    def _values(self, given: list[float | bool | str | None]) -> tuple[pl.Series, ...]:
        """Return the numbers, the words, and where a text is neither."""
        read: dict[str, tuple[float | None, str | None]] = {}
        spelt = [each if isinstance(each, str) else None for each in given]
        for text in set(spelt) - {None}:
            with suppress(RecordError):
                read[str(text)] = value_of(text, self._words, "")
        texts = columns.texts(spelt)
        number, word = (
            texts.replace_strict(
                {text: pair[side] for text, pair in read.items()}, default=None, return_dtype=dtype
            )
            for side, dtype in enumerate((pl.Float64, pl.String))
        )
        plain = [None if each is None or isinstance(each, str) else float(each) for each in given]
        is_unread = texts.is_not_null() & number.is_null() & word.is_null()
        return columns.reals(plain).fill_null(number), word, is_unread


def score_key(
    frame: pl.DataFrame, variants: pl.DataFrame, graders: pl.DataFrame, moments: pl.Series
) -> pl.Series:
    parts = (variants["variant_key"], graders["grader_key"], _time_part(frame, moments))
    return frame.select(
        pl.concat_str(columns.joined(*keys.ATTEMPT_FIELDS, "metric"), *parts)
    ).to_series()


def _time_part(frame: pl.DataFrame, moments: pl.Series) -> pl.Expr:
    if NO_RUN not in frame["run_id"]:
        return pl.lit("")
    spelt = keys.TIME_MARK + moments.dt.to_string("%Y-%m-%dT%H:%M:%S%.6f")
    return pl.when(pl.col("run_id") == NO_RUN).then(spelt).fill_null("")


def _groups(given: object) -> list[object]:
    members = enumerate(groups_of(given))
    return [[{"group_id": name, "depth": depth, "weight": each} for depth, (name, each) in members]]
