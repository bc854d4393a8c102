"""Parses a council record: one query, its responses and their reviews."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from scorehouse.records import values
from scorehouse.records.context import context_of
from scorehouse.records.labels import plain_label
from scorehouse.records.limits import MAX_RESPONSES
from scorehouse.records.model import UNCATEGORIZED, Council, RecordError, Repair, Response
from scorehouse.records.review import listed_reviews, parse_reviews
from scorehouse.records.times import parse_time
from scorehouse.records.variants import variant_of


def parse_council(fields: Mapping[str, Any], date_order: str | None = None) -> Council:
    repairs: list[Repair] = []
    event_id = values.required_text(fields.get("event_id"), "event_id")
    responses = _responses(fields, repairs)
    category = values.optional_text(fields.get("category"), "category") or UNCATEGORIZED
    reviews = listed_reviews(fields)
    return Council(
        event_id=event_id,
        recorded_at=parse_time(fields.get("timestamp"), date_order),
        category=values.group_name(category, "category", repairs),
        rubric=values.optional_text(fields.get("rubric"), "rubric"),
        responses=responses,
        reviews=parse_reviews(reviews, {response.label for response in responses}, repairs),
        context=context_of(fields, repairs),
        repairs=tuple(repairs),
    )


def _responses(fields: Mapping[str, Any], repairs: list[Repair]) -> tuple[Response, ...]:
    listed, order_known = fields.get("responses"), fields.get("order_known") is not False
    if isinstance(fields.get("label_to_model"), Mapping) and not _has_labels(listed):
        listed, order_known = _from_label_map(fields["label_to_model"], listed)
    if not listed:
        raise RecordError("responses are missing")
    if not isinstance(listed, list | tuple):
        raise RecordError(f"responses must be a list, got {values.shown(listed)}")
    if len(listed) > MAX_RESPONSES:
        raise RecordError(
            f"{len(listed):,} responses are over the limit of {MAX_RESPONSES:,} in a council"
        )
    responses = tuple(
        _response(item, number, order_known, repairs) for number, item in enumerate(listed, start=1)
    )
    labels = [("label", response.label, None) for response in responses]
    seen = set()
    for field, name, variant in labels + [("model", r.model, r.variant) for r in responses]:
        if (field, name, variant) in seen:
            raise RecordError(f"the {field} {values.shown(name)} is twice among the responses")
        seen.add((field, name, variant))
    return responses


def _has_labels(listed: object) -> bool:
    return isinstance(listed, list) and any(
        isinstance(item, Mapping) and "label" in item for item in listed
    )


def _from_label_map(
    label_to_model: Mapping[str, Any], answers: object
) -> tuple[list[dict[str, Any]], bool]:
    """Return the responses of the sources' own shape, and whether it records the order shown."""
    by_model = {
        str(answer.get("model")): {"text": answer.get("response"), **answer}
        for answer in (answers if isinstance(answers, list) else [])
        if isinstance(answer, Mapping)
    }
    responses = []
    for label, entry in label_to_model.items():
        detail = entry if isinstance(entry, Mapping) else {"model": entry}
        responses.append({**by_model.get(str(detail.get("model")), {}), **detail, "label": label})
    if all(isinstance(response.get("display_index"), int) for response in responses):
        return sorted(responses, key=lambda response: response["display_index"]), True
    return sorted(responses, key=lambda response: response["label"]), False


def _response(item: object, number: int, order_known: bool, repairs: list[Repair]) -> Response:
    if not isinstance(item, Mapping):
        raise RecordError(f"response {number} must be an object, got {values.shown(item)}")
    return Response(
        label=plain_label(values.required_text(item.get("label"), f"response {number}'s label")),
        model=values.required_text(item.get("model"), f"response {number}'s model"),
        variant=variant_of(item.get("variant")),
        text=values.free_text(item.get("text")),
        cost_usd=values.cost_of(item, repairs),
        latency_ms=values.latency_of(item, repairs),
        display_position=number if order_known else None,
    )
