"""llm-council's logs: a folder for each run, whose stage2.json holds the ballots."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from scorehouse.ingest.importers.interface import Imported, Importer, Item
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tools.council_stages import on_mentions, responses_of, reviews_of
from scorehouse.ingest.importers.tools.rows import (
    Fields,
    as_name,
    as_object,
    content_id,
    neighbour,
    picked,
    present,
    tags_of,
)
from scorehouse.records.model import COUNCIL

_BALLOTS = "stage2"
_OTHER_STAGES = ("request", "stage1", "stage3", "result")
_RUN_FOLDER = re.compile(r"\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([0-9a-f]{8})")


def _holds_ballots(document: Fields) -> bool:
    # With a key or a kind, the same fields are a native record.
    is_native = "event_id" in document or "kind" in document
    return "rankings" in document and "label_to_model" in document and not is_native


def _recognises(source: Source) -> bool:
    return any(map(_holds_ballots, source.samples)) and isinstance(source.document, dict)


def _stage_file(source: Source, stage: str) -> Path | None:
    paths = (source.path.with_name(stage + ending) for ending in (".json", ".json.gz"))
    return next((path for path in paths if path.is_file()), None)


def _is_of_this_folder(source: Source) -> bool:
    """Ballots under another name belong with the stages beside them only if they are a copy."""
    ballots = _stage_file(source, _BALLOTS)
    return ballots is not None and (
        ballots == source.path or neighbour(source, ballots) == source.document
    )


def _stage_files(source: Source) -> dict[str, Path]:
    stages = _OTHER_STAGES if _is_of_this_folder(source) else ()
    return {stage: path for stage in stages if (path := _stage_file(source, stage))}


def _companions(source: Source) -> list[Path]:
    return [path.resolve() for path in _stage_files(source).values()]


def _principals(source: Source) -> list[Path]:
    if source.path.name.removesuffix(".gz").removesuffix(".json") not in _OTHER_STAGES:
        return []
    ballots = _stage_file(source, _BALLOTS)
    return [ballots.resolve()] if ballots and _holds_ballots(neighbour(source, ballots)) else []


def _event_id(source: Source, result: Fields) -> str:
    # result.json is written last. The folder's name has the same id, so a run that is loaded
    # before it ends keeps its key.
    folder = _RUN_FOLDER.fullmatch(source.path.parent.name)
    from_folder = folder[1] if folder and _is_of_this_folder(source) else None
    return as_name(result.get("verification_id")) or from_folder or content_id(source.document)


def _read(source: Source) -> Iterator[Item]:
    ballots = as_object(source.document)
    files = _stage_files(source)
    stages = {stage: neighbour(source, path) for stage, path in files.items()}
    request, answers, synthesis, result = (stages.get(stage, {}) for stage in _OTHER_STAGES)
    subject = picked(request, "snapshot_id", "target_paths", "rubric_focus")
    tier = picked(as_object(result.get("input_metrics")), "tier")
    council = {
        "kind": COUNCIL,
        "event_id": _event_id(source, result),
        "timestamp": ballots.get("timestamp") or request.get("timestamp"),
        **picked(ballots, "category", "query", "rubric"),
        **responses_of(
            as_object(ballots.get("label_to_model")),
            answers.get("responses") or ballots.get("responses"),
            as_object(as_object(answers.get("usage")).get("by_model")),
        ),
        "reviews": reviews_of(ballots.get("rankings")),
        # Verifying the same files of one commit again asks the same question again.
        "cluster": content_id(subject) if "snapshot_id" in subject else None,
        "tags": tags_of(picked(request, "rubric_focus") | tier | picked(result, "verdict")),
        **subject,
        **picked(request, "context_id"),
        **picked(synthesis, "synthesis", "aggregate_rankings"),
        **picked(result, "verdict", "confidence"),
    }
    repairs = [
        f"{files[stage].name} is empty or unreadable, so the run landed without it"
        for stage, document in stages.items()
        if not document
    ]
    yield Imported(1, present(council), repairs)
    yield from on_mentions(council)


IMPORTER = Importer("llm-council", _recognises, _read, _companions, _principals)
