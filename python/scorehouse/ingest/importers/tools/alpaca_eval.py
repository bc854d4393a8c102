"""AlpacaEval's annotations: a case for each instruction, with the share of the win as credit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from scorehouse.ingest.importers.interface import Imported, Importer, Item, Remark
from scorehouse.ingest.importers.json_records import read_objects
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tools.metrics import is_unscored
from scorehouse.ingest.importers.tools.reports import on_model, time_or_none
from scorehouse.ingest.importers.tools.rows import (
    Fields,
    as_name,
    content_id,
    content_id_of_rows,
    converted,
    log_of,
    objects,
    picked,
    present,
    tags_of,
)
from scorehouse.records.model import CASE, UNKNOWN, RecordError
from scorehouse.records.times import parse_time
from scorehouse.records.values import free_text, shown, to_decimal

_NAME = "alpaca-eval"
_BASELINE_WINS, _CANDIDATE_WINS = 1, 2
_DRAW = Decimal("1.5")  # version 1 writes it as 0
# Version 0.6 writes what the annotator adds to a row under this prefix.
_PREFIX = "preference_"
# The price and the time are the annotator's, so they are not the model's cost and latency.
_KEPT_FIELDS = (
    *("preference", "generator_1", "price_per_example", "time_per_example", "date", "version"),
    *("glm_preference", "referenced_models"),
)
_REASONS = ("concise_explanation", "raw_completion")
_NO_TAGS = (*_KEPT_FIELDS, *_REASONS, "instruction", "input", "output", "generator", "annotator")


def _recognises(source: Source) -> bool:
    return any(
        {"instruction", "preference"} <= row.keys() and ("generator_2" in row or "output_2" in row)
        for row in source.samples
    )


def _read(source: Source) -> Iterator[Item]:
    run_id = f"{_NAME}-{content_id_of_rows(read_objects(source))}"
    repeats: Counter[tuple[str, str, str]] = Counter()
    dates = set()
    for fields in objects(read_objects(source)):
        repeats[_key(fields)] += 1
        dates.add(parse_time(time_or_none(fields.get(f"{_PREFIX}date"))))
    # A verdict from the cache keeps its first date, so the run is as late as its latest.
    time = max(filter(None, dates), default=None)
    seen: Counter[tuple[str, str, str]] = Counter()

    def cases(row: Imported) -> Iterator[Item]:
        fields = {name.removeprefix(_PREFIX): value for name, value in row.fields.items()}
        model, suite_id, case_id = key = _key(fields)
        credit = _share_of_win(fields.get("preference"))
        seen[key] += 1
        question = (free_text(fields.get(name)) for name in ("instruction", "input"))
        case = {
            "kind": CASE,
            "run_id": run_id,
            "model_id": model,
            "suite_id": suite_id,
            # The tool weighs every row alike, a repeated instruction too.
            "case_id": case_id if seen[key] == 1 else f"{case_id}#{seen[key]}",
            "cluster": case_id if repeats[key] > 1 else None,
            "timestamp_utc": time and time.isoformat(),
            "credit": credit,
            "grader": as_name(fields.get("annotator")),
            "log": log_of(f"{_NAME}|{run_id}"),
            "tags": _tags(fields),
            "input": "\n\n".join(filter(None, question)),
            "output": free_text(fields.get("output_2")),
            "expected": free_text(fields.get("output_1")),
            "reason": next(filter(None, (as_name(fields.get(name)) for name in _REASONS)), None),
            **picked(fields, *_KEPT_FIELDS),
        }
        yield Imported(row.line, present(case))

    yield from converted(read_objects(source), cases)
    suites = {(model, suite_id) for model, suite_id, _ in repeats}
    models = {model for model, _ in suites}
    yield from on_model(source, {"model_id": UNKNOWN if UNKNOWN in models else None})
    if len(suites) > len(models):
        yield Remark(
            "it has several annotators or baselines, and each is a suite of its own; "
            "AlpacaEval's win rate pools their rows, so it may differ from (all)"
        )


def _tags(row: Fields) -> Fields:
    """A column in which the two sides differ ends in _1 for the baseline and _2 for the model."""
    own = {name.removesuffix("_2"): v for name, v in row.items() if not name.endswith("_1")}
    return tags_of({name: value for name, value in own.items() if name not in _NO_TAGS})


def _key(row: Fields) -> tuple[str, str, str]:
    model, baseline, annotator = (
        as_name(row.get(name)) or UNKNOWN for name in ("generator_2", "generator_1", "annotator")
    )
    # Win rates compare only under one annotator and against one baseline.
    suite_id = f"{_NAME}:{annotator} vs {baseline}"
    return model, suite_id, content_id(picked(row, "instruction", "input"))


def _share_of_win(given: object) -> float:
    if is_unscored(given):
        raise RecordError("no verdict: preference is empty")
    preference = to_decimal(given)
    if preference == 0:
        preference = _DRAW
    if preference is None or not _BASELINE_WINS <= preference <= _CANDIDATE_WINS:
        raise RecordError(f"preference must be from 1 to 2, or 0 for a draw, got {shown(given)}")
    return float(preference - _BASELINE_WINS)


IMPORTER = Importer(_NAME, _recognises, _read)
