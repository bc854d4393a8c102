"""The fast path for clean judge records. It leaves odd ones to the careful path."""

from __future__ import annotations

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

import msgspec
import polars as pl

from scorehouse.ingest.contracts import SCHEMAS
from scorehouse.ingest.landing import columns, fast_context, fast_texts
from scorehouse.ingest.landing.columns import Cost, Gathered, Integers, Latency, Score, Shaped
from scorehouse.ingest.landing.fast_context import WithTexts
from scorehouse.records.judge import MAX_DEDUCTION
from scorehouse.records.model import BONUS, JUDGE, JUDGE_DIMENSIONS, RED_FLAG, UNKNOWN
from scorehouse.records.values import SCORE_PLACES, as_shares

_ADJUSTMENT_KINDS = {"red_flags": RED_FLAG, "bonuses": BONUS}

_Weight = Annotated[float, msgspec.Meta(ge=0, le=100)]
_Scores: Any = msgspec.defstruct(
    "Scores", [(name, Score) for name in JUDGE_DIMENSIONS], gc=False, forbid_unknown_fields=True
)
_Weights: Any = msgspec.defstruct(
    "Weights",
    [(name, _Weight, 0.0) for name in JUDGE_DIMENSIONS],
    gc=False,
    frozen=True,
    forbid_unknown_fields=True,
)


class _Adjustment(msgspec.Struct, gc=False):
    name: str
    explanation: str | None = None
    deduction: Annotated[float, msgspec.Meta(ge=0, le=MAX_DEDUCTION)] | None = None


class _Judgement(WithTexts, gc=False):
    evaluation_id: str | int
    timestamp: datetime
    skill: str
    scores: _Scores
    kind: Literal["judge"] = "judge"
    model: str | None = None
    judge_model: str | None = None
    task_id: str | int | None = None
    rubric: str | None = None
    weights: _Weights | None = None
    red_flags: tuple[_Adjustment | str, ...] = ()
    bonuses: tuple[_Adjustment | str, ...] = ()
    cost_usd: Cost | None = None
    latency_ms: Latency | None = None
    # These would make it a record of another kind.
    responses: None = None
    label_to_model: None = None
    case_id: None = None


_GATHERED_FIELDS = (
    *columns.stored_fields(_Judgement, "records", "judgements"),
    *("evaluation_id", "timestamp", "weights"),
)


class FastJudgements:
    decoder = msgspec.json.Decoder(_Judgement)

    def gather(self, judgements: list[_Judgement], into: Gathered) -> None:
        columns.gather(into, judgements, _GATHERED_FIELDS)
        fast_context.gather(into, judgements)
        fast_texts.gather(into, judgements)
        columns.gather(into, [each.scores for each in judgements], JUDGE_DIMENSIONS)
        for name in _ADJUSTMENT_KINDS:
            given = columns.members(into, judgements, name)
            items = [_Adjustment(item) if isinstance(item, str) else item for item in given]
            columns.gather(into, items, ("name", "explanation", "deduction"), f"{name} ")

    def shape(self, judgements: Gathered, numbers: Integers) -> Shaped:
        keys = columns.ids(judgements["evaluation_id"])
        moments = columns.times(judgements["timestamp"])
        heads, odd = fast_context.heads(judgements, numbers, JUDGE, keys, moments)
        variants = fast_context.variants(judgements["variant"])
        weights = _weights(judgements["weights"])
        bad_weights = numbers[weights.drop_in_place("has_bad_weights").to_numpy()]
        model = columns.texts(judgements["model"]).fill_null(UNKNOWN)
        frame = columns.lay_out(
            "judgements",
            judgements,
            record_no=numbers,
            model=model,
            variant=variants["variant"],
            **weights.to_dict(),
        )
        adjustments = pl.concat(
            _adjustments(judgements, name, numbers) for name in _ADJUSTMENT_KINDS
        )
        misnamed = columns.where(
            frame,
            columns.is_blank("skill", "model", "judge_model", "task_id", "rubric"),
            columns.is_reserved("skill"),
        )
        tables = {"heads": heads, "judgements": frame, "adjustments": adjustments}
        tables["texts"] = fast_texts.shape(judgements, numbers)
        blank_names = columns.where(adjustments, pl.col("name") == "")
        odd += [misnamed, bad_weights, blank_names, *fast_context.odd(numbers, variants)]
        return Shaped(tables, odd)


def _weights(given: list[Any]) -> pl.DataFrame:
    """Records share few sets of weights, so each set is checked once, exactly."""
    distinct = {weights: index for index, weights in enumerate(set(given))}
    rows = []
    for weights in distinct:
        shares = weights and as_shares(
            {name: Decimal(str(getattr(weights, name))) for name in JUDGE_DIMENSIONS}
        )
        numbers = [float(shares[name]) if shares else None for name in JUDGE_DIMENSIONS]
        rows.append((*numbers, weights is not None and not shares))
    schema = {f"{name}_weight": pl.Float64 for name in JUDGE_DIMENSIONS}
    table = pl.DataFrame(rows, {**schema, "has_bad_weights": pl.Boolean}, orient="row")
    return table[list(map(distinct.__getitem__, given))]


def _adjustments(gathered: Gathered, field: str, numbers: Integers) -> pl.DataFrame:
    kind = _ADJUSTMENT_KINDS[field]
    names = list(map(str.strip, gathered[f"{field} name"]))
    points = gathered[f"{field} deduction"] if kind == RED_FLAG else [None] * len(names)
    return pl.DataFrame(
        {
            "record_no": numbers[columns.nesting(gathered[f"{field} length"]).parent],
            "kind": [kind] * len(names),
            "name": names,
            "name_key": list(map(str.lower, names)),
            "points": columns.reals(points, SCORE_PLACES),
            "explanation": columns.texts(gathered[f"{field} explanation"]),
        },
        SCHEMAS["adjustments"],
    ).unique(["record_no", "name_key"], keep="first", maintain_order=True)
