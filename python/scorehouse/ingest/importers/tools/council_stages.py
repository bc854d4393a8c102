"""The stages that both council tools save: answers, a map of labels, and peer rankings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from scorehouse.ingest.importers.interface import Remark
from scorehouse.ingest.importers.tools.rows import Fields, as_list, as_name, as_object, present
from scorehouse.records.ballot_text import read_ballot
from scorehouse.records.values import shown

_MENTION = re.compile(r"Response [A-Z]")


def responses_of(label_to_model: Fields, answers: object, usage: Fields) -> Fields:
    """Return a council's `responses`, and `order_known` where the order shown is not recorded."""
    entries = {
        label: entry if isinstance(entry, dict) else {"model": entry}
        for label, entry in label_to_model.items()
    }
    order_known = all(isinstance(entry.get("display_index"), int) for entry in entries.values())
    labels = sorted(
        entries, key=lambda label: entries[label]["display_index"] if order_known else label
    )
    by_model = {as_name(each.get("model")): each for each in map(as_object, as_list(answers))}
    responses = []
    for label in labels:
        model = as_name(entries[label].get("model"))
        used = as_object(usage.get(model or ""))
        responses.append(response_of(label, {**by_model.get(model, {}), "model": model}, used))
    return {"responses": responses} | ({} if order_known else {"order_known": False})


def response_of(label: str, answer: Fields, usage: Fields) -> Fields:
    # The tool writes 0 where it knows no cost, and a part of it where it knows only some.
    is_known = usage.get("cost_known", usage.get("cost_usd")) and not usage.get("cost_incomplete")
    return present(
        {
            "label": label,
            "model": answer.get("model"),
            "text": answer.get("response"),
            "cost_usd": usage.get("cost_usd") if is_known else None,
            "latency_ms": answer.get("latency_ms"),
            "usage": usage,
        }
    )


def reviews_of(rankings: object) -> Any:
    """Keep each reviewer's text beside its stored ballot, so that a broken one can be reread."""
    if not isinstance(rankings, list):
        return rankings
    return [_review(each) if isinstance(each, dict) else each for each in rankings]


def on_mentions(council: Fields) -> Iterator[Remark]:
    """Where a review gives no ranking, both tools store the labels that it mentions as one."""
    for review in map(as_object, as_list(council.get("reviews"))):
        text = as_name(review.get("text")) or ""
        if review.get("ranking") == _MENTION.findall(text) and not read_ballot(text):
            yield Remark(
                f"in {council['event_id']}, the stored ranking of {shown(review.get('reviewer'))} "
                "is only the order in which its text mentions the answers; it counts, as it does "
                "in the tool"
            )


def _review(stored: Fields) -> Fields:
    parsed = stored.get("parsed_ranking")
    written = stored.get("ranking")
    return present(
        {
            **{k: v for k, v in stored.items() if k not in ("model", "ranking", "parsed_ranking")},
            "text" if isinstance(written, str) else "ranking": written,
            **present(parsed if isinstance(parsed, dict) else {"ranking": parsed}),
            "reviewer": stored.get("model") or stored.get("reviewer"),
        }
    )
