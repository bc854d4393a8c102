"""The fast path for clean case records. It leaves odd ones to the careful path."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Literal

import msgspec
import polars as pl

from scorehouse.ingest.landing import columns, fast_context, fast_texts
from scorehouse.ingest.landing.columns import Cost, Gathered, Integers, Latency, Shaped
from scorehouse.ingest.landing.fast_context import ABSENT, WithGrader
from scorehouse.records import keys
from scorehouse.records.case import ERROR, FAIL, MAX_ATTEMPT, PASS, is_pass
from scorehouse.records.model import CASE, VerdictWords
from scorehouse.records.parse import KEY_FIELDS
from scorehouse.records.values import SCORE_PLACES

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_KEY_FIELDS = KEY_FIELDS[CASE]
_Stated = str | bool | Annotated[int, msgspec.Meta(ge=0, le=1)] | None
_VERDICTS: dict[object, str] = {True: PASS, False: FAIL}


class _Classification(msgspec.Struct, gc=False):
    primary: _Stated = None


class _Scores(msgspec.Struct, gc=False, frozen=True):
    accuracy: _Share | None = None


class _Case(WithGrader, gc=False):
    run_id: str | int
    model_id: str | int
    suite_id: str | int
    case_id: str | int
    kind: Literal["case"] | None = None
    attempt: Annotated[int, msgspec.Meta(ge=0, le=MAX_ATTEMPT)] = 1
    timestamp_utc: datetime | None = None
    timestamp: datetime | None = None
    classification: _Classification | _Stated = None
    scores: _Scores = _Scores()
    credit: _Share | None = None
    cost_usd: Cost | None = None
    latency_ms: Latency | None = None
    # These could make it a record of another kind.
    metric: msgspec.Raw = ABSENT
    metrics: msgspec.Raw = ABSENT
    value: None = None
    responses: None = None
    label_to_model: None = None


_GATHERED_FIELDS = (
    *(
        name
        for name in columns.stored_fields(_Case, "records", "cases")
        if name != "classification"
    ),
    *("timestamp_utc", "timestamp", "scores.accuracy", "error"),
)


class FastCases:
    decoder = msgspec.json.Decoder(_Case)

    def __init__(self, words: VerdictWords) -> None:
        self._passes = [word for word in (PASS, *words) if is_pass(word, words)]

    def gather(self, cases: list[_Case], into: Gathered) -> None:
        columns.gather(into, cases, _GATHERED_FIELDS)
        fast_context.gather_graded(into, cases)
        fast_texts.gather(into, cases)
        stated = [getattr(case.classification, "primary", case.classification) for case in cases]
        into["stated"] += map(_VERDICTS.get, stated, stated)
        into["may be a score"] += [
            not case.kind and bool(case.metric or case.metrics) for case in cases
        ]

    def shape(self, cases: Gathered, numbers: Integers) -> Shaped:
        verdicts = _verdicts(cases, numbers)
        variants, graders = fast_context.variants(cases["variant"]), fast_context.graders(cases)
        frame = columns.lay_out(
            "cases",
            cases,
            record_no=numbers,
            classification=verdicts["classification"],
            accuracy=columns.rounded(verdicts["share"], SCORE_PLACES),
            variant=variants["variant"],
            **graders.to_dict(),
        )
        label = pl.when("is_human").then(graders["grader_key"]).otherwise(pl.lit(""))
        key = frame.select(
            pl.concat_str(columns.joined(*keys.ATTEMPT_FIELDS), variants["variant_key"], label)
        ).to_series()
        moments = columns.times(cases["timestamp_utc"]).fill_null(columns.times(cases["timestamp"]))
        heads, odd = fast_context.heads(cases, numbers, CASE, key, moments)
        misnamed = columns.where(
            frame,
            columns.is_blank(*_KEY_FIELDS, "classification"),
            columns.is_reserved("suite_id"),
            pl.col("classification").is_null(),
        )
        doubtful = columns.where(
            verdicts,
            pl.col("stored_accuracy") != pl.col("stated").is_in(self._passes).cast(pl.Float64),
            pl.col("may_be_a_score") & pl.col("stated").is_null() & pl.col("share").is_null(),
        )
        odd += [misnamed, doubtful, *fast_context.odd(numbers, variants, graders)]
        texts = fast_texts.shape(cases, numbers)
        return Shaped({"heads": heads, "cases": frame, "texts": texts}, odd)


def _verdicts(cases: Gathered, numbers: Integers) -> pl.DataFrame:
    stated = columns.texts(cases["stated"])
    given = pl.DataFrame(
        {
            "record_no": numbers,
            "stated": stated.replace({s: s.strip().lower() for s in stated.drop_nulls().unique()}),
            "stored_accuracy": columns.reals(cases["scores.accuracy"]),
            "error": columns.texts(cases["error"]),
            "credit": columns.reals(cases["credit"]),
            "may_be_a_score": cases["may be a score"],
        }
    )
    verdict = pl.coalesce("stated", pl.when(~columns.is_blank("error")).then(pl.lit(ERROR)))
    share = pl.when(verdict.is_null()).then(pl.coalesce("stored_accuracy", "credit"))
    graded = pl.when(share > 0.5).then(pl.lit(PASS)).when(share <= 0.5).then(pl.lit(FAIL))
    return given.with_columns(classification=pl.coalesce(verdict, graded), share=share)
