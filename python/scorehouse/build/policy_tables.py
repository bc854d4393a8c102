"""Compiles a build's policy and settings into the tables that the models read."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa

from scorehouse.build.request import Rules
from scorehouse.records.texts import MAX_TEXT_LENGTH
from scorehouse.records.values import TOP_SCORE
from scorehouse.store.connection import Connection

_TEXT, _TIME = pa.string(), pa.timestamp("us")
_SCORE, _STEP, _WEIGHT = pa.decimal128(4, 2), pa.decimal128(8, 6), pa.decimal128(10, 9)
_PARAMETER = pa.decimal128(10, 3)
_ABOVE_EVERY_SCORE = Decimal(TOP_SCORE + 1)


def write_policy_tables(
    connection: Connection, rules: Rules, build_id: int, variants: pa.Table
) -> None:
    for name, table in (policy_tables(rules, build_id) | {"variants": variants}).items():
        connection.register("compiled", table)
        connection.execute(f"create or replace table scorehouse.policy.{name} as from compiled")
        connection.unregister("compiled")


def policy_tables(rules: Rules, build_id: int) -> dict[str, pa.Table]:
    policy = rules.policy
    weight_columns = {"rubric": _TEXT, "dimension": _TEXT, "weight": _WEIGHT}
    step_columns = {"min_score": _STEP, "below_score": _STEP}
    anchors = [
        row
        for dimension in sorted({anchor.dimension for anchor in policy.scoring_anchors})
        for row in _steps([astuple(a) for a in policy.scoring_anchors if a.dimension == dimension])
    ]
    return {
        "settings": _settings(rules, build_id),
        "time_windows": _time_windows(rules),
        "rubric_weights": _table(weight_columns, _flattened(policy.rubric_weights)),
        "judge_weights": _table(weight_columns, _flattened(policy.judge_weights)),
        "rubric_categories": _table(
            {"category": _TEXT, "rubric": _TEXT}, policy.rubric_categories.items()
        ),
        "accuracy_ceilings": _table(
            {"band": _TEXT, **step_columns, "ceiling": _SCORE},
            _steps(list(map(astuple, policy.accuracy_ceilings))),
        ),
        "scoring_anchors": _table({"dimension": _TEXT, **step_columns, "anchor": _TEXT}, anchors),
        "grade_bands": _table(
            {"grade": _TEXT, **step_columns, "label": _TEXT},
            _steps(list(map(astuple, policy.grade_bands))),
        ),
        "model_aliases": _table({"alias": _TEXT, "model": _TEXT}, policy.model_aliases.items()),
        "failure_credits": _table(
            {"classification": _TEXT, "credit": pa.decimal128(7, 6)}, policy.failure_credits.items()
        ),
        "suite_weights": _table(
            {"suite_id": _TEXT, "weight": pa.decimal128(13, 6)}, policy.suite_weights.items()
        ),
        "metrics": _table(
            dict.fromkeys(("metric", "suite_id", "direction"), _TEXT)
            | dict.fromkeys(("scale_min", "scale_max"), pa.float64()),
            map(astuple, policy.metrics),
        ),
        "opposite_stems": _table(
            {"stem": _TEXT},
            (
                [f" {stem[:-1]}" if stem.endswith("*") else f" {stem} "]
                for stem in policy.opposite_stems
            ),
        ),
        "verdict_words": _table({"word": _TEXT, "value": pa.int32()}, policy.verdict_words.items()),
        "judge_adjustments": _table(
            {"rubric": _TEXT, "kind": _TEXT, "name": _TEXT, "points": _STEP, "explanation": _TEXT},
            map(astuple, policy.judge_adjustments),
        ),
    }


def _table(columns: dict[str, pa.DataType], rows: Iterable[Sequence[Any]]) -> pa.Table:
    named = [dict(zip(columns, row, strict=True)) for row in rows]
    return pa.Table.from_pylist(named, pa.schema(columns))


def _flattened(weights: dict[str, dict[str, Decimal]]) -> list[tuple[str, str, Decimal]]:
    return [(rubric, *item) for rubric, own in weights.items() for item in own.items()]


def _steps(ladder: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Give each (name, lowest score, value), lowest first, the score at which it ends."""
    ends = [*(lowest for _, lowest, _ in ladder[1:]), _ABOVE_EVERY_SCORE]
    return [(name, low, end, value) for (name, low, value), end in zip(ladder, ends, strict=True)]


def _settings(rules: Rules, build_id: int) -> pa.Table:
    settings = rules.settings
    patterns = json.dumps([asdict(pattern) for pattern in rules.policy.safety_patterns])
    cells: dict[str, tuple[object, pa.DataType]] = {
        "build_id": (build_id, pa.int64()),
        "as_of": (rules.as_of, _TIME),
        "policy_hash": (rules.policy_hash, _TEXT),
        "exclude_self_votes": (settings.exclude_self_votes, pa.bool_()),
        "self_vote_slots": (settings.self_vote_slots, _TEXT),
        "ranking_source": (settings.ranking_source, _TEXT),
        "safety_gate": (settings.safety_gate, pa.bool_()),
        "safety_score_cap": (settings.safety_score_cap, _SCORE),
        "safety_patterns": (patterns, _TEXT),
        "latency_budget_ms": (float(settings.latency_budget_ms), pa.float64()),
        "hybrid_alpha": (float(settings.hybrid_alpha), pa.float64()),
        "publish_text": (settings.publish_text, pa.bool_()),
        "max_text_length": (MAX_TEXT_LENGTH, pa.int32()),
    }
    for name, value in asdict(rules.policy.parameters).items():
        cells[name] = (value, pa.int32() if isinstance(value, int) else _PARAMETER)
    return pa.table({name: pa.array([value], kind) for name, (value, kind) in cells.items()})


def _time_windows(rules: Rules) -> pa.Table:
    """Number the windows from the shortest, and say which times each adds to those before it."""
    starts = rules.window_starts
    rows: list[tuple[Any, ...]] = []
    adds_until: datetime | None = rules.as_of
    for number, name in enumerate(sorted(starts, key=starts.__getitem__, reverse=True), start=1):
        rows.append(
            (name, number, len(starts), starts[name], rules.as_of, adds_until, datetime.min)
        )
        adds_until = starts[name] - timedelta.resolution if starts[name] > datetime.min else None
    numbers = dict.fromkeys(("window_no", "last_window_no"), pa.int32())
    times = dict.fromkeys(("starts_at", "ends_at", "adds_until", "oldest_time"), _TIME)
    return _table({"time_window": _TEXT, **numbers, **times}, rows)
