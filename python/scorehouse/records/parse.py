"""Finds a native record's kind, and parses it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from scorehouse.records.case import parse_case
from scorehouse.records.council import parse_council
from scorehouse.records.judge import parse_judgement
from scorehouse.records.model import CASE, COUNCIL, JUDGE, Record, RecordError
from scorehouse.records.values import is_absent, shown

TIME_FIELDS = ("timestamp", "timestamp_utc")
KEY_FIELDS = {
    COUNCIL: ("event_id",),
    CASE: ("run_id", "model_id", "suite_id", "case_id"),
    JUDGE: ("evaluation_id",),
}
# The first of these that a record has decides its kind.
_TELLING_FIELDS = {
    "responses": COUNCIL,
    "label_to_model": COUNCIL,
    "case_id": CASE,
    "evaluation_id": JUDGE,
    "event_id": COUNCIL,
    "suite_id": CASE,
    "skill": JUDGE,
}


def kind_of(fields: Mapping[str, Any]) -> str | None:
    """Return the kind that the record states or that its fields make plain; else None."""
    stated = fields.get("kind")
    if not is_absent(stated):
        kind = str(stated).strip().lower()
        return kind if kind in KEY_FIELDS else None
    return next((k for name, k in _TELLING_FIELDS.items() if fields.get(name) is not None), None)


def parse_record(fields: object, date_order: str | None = None) -> Record:
    """Return the typed record, or raise RecordError saying why it cannot be scored."""
    if not isinstance(fields, Mapping):
        raise RecordError(f"a record must be a JSON object, got {shown(fields)}")
    kind = kind_of(fields)
    if kind == COUNCIL:
        return parse_council(fields, date_order)
    if kind == CASE:
        return parse_case(fields, date_order)
    if kind == JUDGE:
        return parse_judgement(fields, date_order)
    if is_absent(fields.get("kind")):
        raise RecordError("no kind, and no key: event_id, case_id or evaluation_id is missing")
    raise RecordError(f"kind must be council, case or judge, got {shown(fields['kind'])}")
