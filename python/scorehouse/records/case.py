"""Parses a case record: one attempt at one test case of a suite run."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from scorehouse.records import values
from scorehouse.records.model import Case, RecordError, Repair
from scorehouse.records.times import parse_time

PASS, FAIL, ERROR = "pass", "fail", "error"
MAX_ATTEMPT = 2**31 - 1


def parse_case(fields: Mapping[str, Any], date_order: str | None = None) -> Case:
    repairs: list[Repair] = []
    run_id, model_id, suite_id, case_id = (
        values.required_text(fields.get(name), name)
        for name in ("run_id", "model_id", "suite_id", "case_id")
    )
    credit = values.optional_amount(fields.get("credit"), "credit", 1)
    time = fields.get("timestamp_utc")
    return Case(
        run_id=run_id,
        model_id=model_id,
        suite_id=values.group_name(suite_id, "suite", repairs),
        case_id=case_id,
        attempt=_attempt(fields.get("attempt")),
        recorded_at=parse_time(
            fields.get("timestamp") if values.is_absent(time) else time, date_order
        ),
        classification=_classification(fields, credit, repairs),
        credit=None if credit is None else values.rounded(credit, values.SCORE_PLACES),
        cost_usd=values.cost_of(fields),
        latency_ms=values.latency_of(fields),
        repairs=tuple(repairs),
    )


def _attempt(value: object) -> int:
    attempt = values.optional_amount(value, "attempt", MAX_ATTEMPT)
    if attempt is not None and attempt % 1:
        raise RecordError(f"attempt must be a whole number, got {values.shown(value)}")
    return 1 if attempt is None else int(attempt)


def _classification(
    fields: Mapping[str, Any], credit: Decimal | None, repairs: list[Repair]
) -> str:
    stated = fields.get("classification")
    if isinstance(stated, Mapping):
        stated = stated.get("primary")
    scores = fields.get("scores")
    stored = scores.get("accuracy") if isinstance(scores, Mapping) else None

    if values.is_absent(stated):
        return _inferred_classification(fields.get("error"), stored, credit)
    if not isinstance(stated, str):
        raise RecordError(f"classification must be text, got {values.shown(stated)}")
    classification = stated.strip().lower()
    accuracy = int(classification == PASS)
    if not values.is_absent(stored) and _stored_accuracy(stored) != accuracy:
        repairs.append(
            Repair(
                f"scores.accuracy is {values.shown(stored)}, but the classification "
                f"{values.shown(stated)} makes it {accuracy}"
            )
        )
    return classification


def _inferred_classification(error: object, stored: object, credit: Decimal | None) -> str:
    if error and not values.is_absent(error):
        return ERROR
    share = credit if values.is_absent(stored) else _stored_accuracy(stored)
    if not values.is_absent(stored) and (share is None or not 0 <= share <= 1):
        raise RecordError(f"scores.accuracy must be from 0 to 1, got {values.shown(stored)}")
    if share is None:
        raise RecordError("no outcome: it has no classification, error, scores.accuracy or credit")
    return PASS if share * 2 > 1 else FAIL


def _stored_accuracy(value: object) -> Decimal | None:
    return Decimal(value) if isinstance(value, bool) else values.to_decimal(value)
