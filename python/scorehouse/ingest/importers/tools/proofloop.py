"""proofloop's scorecards: a judge record for each."""

from __future__ import annotations

from collections.abc import Iterator

from scorehouse.ingest.importers.interface import Imported, Importer, Item, Remark
from scorehouse.ingest.importers.json_records import read_objects
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tools.rows import (
    Fields,
    as_name,
    as_number,
    as_object,
    content_id,
    converted,
    picked,
    present,
    tags_of,
)
from scorehouse.records.model import JUDGE
from scorehouse.records.values import shown

_JUSTIFICATIONS = {"justification": "", "llm_justification": " (second opinion)"}


def _is_card(fields: Fields) -> bool:
    has_totals = "composite_score" in fields and isinstance(fields.get("dimensions"), dict)
    return has_totals and "scores" not in fields


def _recognises(source: Source) -> bool:
    return any(map(_is_card, source.samples))


def _judgement(row: Imported) -> Iterator[Item]:
    card = row.fields
    dimensions = {
        name: entry if isinstance(entry, dict) else {"score": entry}
        for name, entry in as_object(card.get("dimensions")).items()
    }
    # The card's skill, timestamp, model, red_flags and bonuses are native as they stand.
    judgement = card | {
        "kind": JUDGE,
        "evaluation_id": as_name(card.get("evaluation_id")) or content_id(card),
        "scores": {name: entry.get("score") for name, entry in dimensions.items()},
        "weights": present({name: entry.get("weight") for name, entry in dimensions.items()}),
    }
    reason = "\n".join(
        f"{name}{whose}: {entry[field]}"
        for name, entry in dimensions.items()
        for field, whose in _JUSTIFICATIONS.items()
        if entry.get(field)
    )
    tags = tags_of(picked(card, "rubric_used", "weights_source"))
    yield Imported(row.line, present({"reason": reason, "tags": tags}) | judgement)
    if others := [
        name
        for name, amount in as_object(card.get("adjustments")).items()
        if name not in ("deduction", "bonus") and as_number(amount)
    ]:
        yield Remark(f"the adjustments {shown(others)} are not applied, so the score may differ")


def _read(source: Source) -> Iterator[Item]:
    return converted(read_objects(source), _judgement)


IMPORTER = Importer("proofloop", _recognises, _read)
