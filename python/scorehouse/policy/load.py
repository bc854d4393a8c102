"""Merges the seeds with overriding files, and checks every row."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from scorehouse.errors import PolicyError
from scorehouse.installation import project_directory
from scorehouse.policy import model
from scorehouse.policy.columns import column_roles
from scorehouse.policy.files import Row, read_rows
from scorehouse.policy.metrics import METRIC_COLUMNS, metric_rules, verdict_words
from scorehouse.policy.weights import WeightSets, weight_sets, with_environment
from scorehouse.records.model import BONUS, JUDGE_DIMENSIONS, RED_FLAG
from scorehouse.records.values import LOWEST_SCORE, TOP_SCORE


class Layout(NamedTuple):
    columns: tuple[str, ...]
    key_width: int = 1  # how many leading columns identify a row
    caseless: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


LAYOUTS = {
    "rubric_weights": Layout(("rubric", "dimension", "weight"), 2, ("dimension",)),
    "rubric_categories": Layout(("category", "rubric")),
    "accuracy_ceilings": Layout(("band", "min_accuracy", "ceiling")),
    "scoring_anchors": Layout(("dimension", "min_score", "anchor"), 2, ("dimension",)),
    "safety_patterns": Layout(("name", "kind", "pattern"), 3, ("kind",)),
    "model_aliases": Layout(("alias", "model")),
    "failure_credits": Layout(("classification", "credit"), 1, ("classification",)),
    "suite_weights": Layout(("suite_id", "weight")),
    "judge_weights": Layout(("rubric", "dimension", "weight"), 2, ("dimension",)),
    "judge_adjustments": Layout(
        ("rubric", "kind", "name", "points", "explanation"),
        3,
        ("kind", "name"),
        ("points", "explanation"),
    ),
    "grade_bands": Layout(("grade", "min_score", "label")),
    "time_windows": Layout(("time_window", "days")),
    "scoring_parameters": Layout(("name", "value")),
    "metrics": Layout(METRIC_COLUMNS, 2, ("direction",), METRIC_COLUMNS[1:]),
    "opposite_stems": Layout(("stem",), 1, ("stem",)),
    "ignored_settings": Layout(("setting",)),
    "verdict_words": Layout(("word", "value"), 1, ("word",)),
    "column_roles": Layout(("header", "role"), 1, ("header", "role")),
}
SAFETY_KINDS = ("harm", "identifier", "excuse", "everyday")
_ADJUSTMENT_KINDS = {
    **dict.fromkeys(("red_flag", "red_flags", "red flag", "flag"), RED_FLAG),
    **dict.fromkeys(("bonus", "bonuses"), BONUS),
}
_MAX_SUITE_WEIGHT = 1_000_000
_MAX_DAYS = 36_500


def load_policy(
    overrides: Sequence[Path | str] | Path | str = (),
    environment: Mapping[str, str] | None = None,
    project: Path | None = None,
) -> model.Policy:
    """Return the policy, or raise PolicyError naming the file and row at fault.

    `overrides` are folders of policy files, such as `<home>/policy`; a later one wins.
    """
    seeds = (project or project_directory()) / "seeds"
    listed = [overrides] if isinstance(overrides, Path | str) else overrides
    folders = [Path(folder) for folder in listed]
    for folder in folders:
        _refuse_unknown_files(folder)
    rows = {name: _merged_rows(name, seeds, folders) for name in LAYOUTS}
    rubrics = weight_sets(rows["rubric_weights"])
    judge_weights = weight_sets(rows["judge_weights"], JUDGE_DIMENSIONS)
    _require(seeds / "rubric_weights.csv", rubrics, model.DEFAULT_RUBRIC, model.ORIGINAL_RUBRIC)
    _require(seeds / "judge_weights.csv", judge_weights, model.DEFAULT_RUBRIC)
    return model.Policy(
        rubric_weights=with_environment(
            rubrics, os.environ if environment is None else environment
        ),
        rubric_categories=_categories(rows["rubric_categories"], rubrics),
        accuracy_ceilings=tuple(
            model.Ceiling(
                row.text("band"),
                row.number("min_accuracy", 0, TOP_SCORE),
                row.number("ceiling", 0, TOP_SCORE, 2),
            )
            for row in _ladder(rows["accuracy_ceilings"], "min_accuracy")
        ),
        scoring_anchors=_anchors(rows["scoring_anchors"]),
        safety_patterns=tuple(_safety_pattern(row) for row in rows["safety_patterns"]),
        model_aliases=_aliases(rows["model_aliases"]),
        failure_credits={
            row.text("classification"): row.number("credit", 0, 1)
            for row in rows["failure_credits"]
        },
        suite_weights={
            row.text("suite_id"): row.number("weight", 0, _MAX_SUITE_WEIGHT)
            for row in rows["suite_weights"]
        },
        judge_weights=judge_weights,
        judge_adjustments=_adjustments(rows["judge_adjustments"]),
        grade_bands=tuple(
            model.GradeBand(
                row.text("grade"), row.number("min_score", 0, TOP_SCORE), row.text("label")
            )
            for row in _ladder(rows["grade_bands"], "min_score")
        ),
        time_windows={
            row.text("time_window"): row.whole_number("days", 1, _MAX_DAYS) if row["days"] else None
            for row in rows["time_windows"]
        },
        parameters=_parameters(rows["scoring_parameters"], seeds / "scoring_parameters.csv"),
        metrics=metric_rules(rows["metrics"]),
        opposite_stems=tuple(sorted(row["stem"] for row in rows["opposite_stems"])),
        ignored_settings=tuple(sorted(row["setting"] for row in rows["ignored_settings"])),
        verdict_words=verdict_words(rows["verdict_words"]),
        column_roles=column_roles(rows["column_roles"]),
    )


def _refuse_unknown_files(folder: Path) -> None:
    """A misspelt file would otherwise change nothing, in silence."""
    known = [f"{name}.csv" for name in LAYOUTS]
    for path in sorted(folder.glob("*.[cC][sS][vV]")):
        if path.name not in known and not path.name.startswith((".", "~")):
            near = difflib.get_close_matches(path.name.lower(), known, n=1)
            hint = f"did you mean {near[0]}?" if near else f"they are {', '.join(known)}"
            raise PolicyError(f"{path}: no policy file has this name; {hint}")


def _merged_rows(name: str, seeds: Path, overrides: Sequence[Path]) -> list[Row]:
    layout = LAYOUTS[name]
    first = layout.columns[0]
    rows = _unique_rows(seeds / f"{name}.csv", layout)
    for path in (folder / f"{name}.csv" for folder in overrides):
        if path.exists():
            overriding = _unique_rows(path, layout)
            replaced = {row[first] for row in overriding}
            rows = [row for row in rows if row[first] not in replaced] + overriding
    return rows


def _unique_rows(path: Path, layout: Layout) -> list[Row]:
    seen: dict[tuple[str, ...], Row] = {}
    for row in read_rows(path, layout.columns, layout.optional):
        row.cells.update({column: row[column].lower() for column in layout.caseless})
        key = tuple(row[column] for column in layout.columns[: layout.key_width])
        if key in seen:
            raise row.error(f"{', '.join(key)} is listed twice")
        seen[key] = row
    return list(seen.values())


def _require(path: Path, found: Mapping[str, object], *names: str) -> None:
    for name in names:
        if name not in found:
            raise PolicyError(f"{path}: {name!r} is missing")


def _ladder(rows: list[Row], column: str, from_bottom: bool = True) -> list[Row]:
    """Return the rows lowest step first, having checked that each score lands on one step."""
    steps: dict[Any, Row] = {}
    for row in rows:
        step = row.number(column, 0, TOP_SCORE)
        if step in steps:
            raise row.error(f"{column} {row[column]} is also on {steps[step].place}")
        steps[step] = row
    if not steps:
        raise PolicyError(f"the policy has no row with a {column}")
    if from_bottom and min(steps) > LOWEST_SCORE:
        raise steps[min(steps)].error(f"the lowest {column} must be {LOWEST_SCORE} or less")
    return [steps[step] for step in sorted(steps)]


def _anchors(rows: list[Row]) -> tuple[model.Anchor, ...]:
    return tuple(
        model.Anchor(dimension, row.number("min_score", 0, TOP_SCORE), row.text("anchor"))
        for dimension in sorted({row.text("dimension") for row in rows})
        for row in _ladder([r for r in rows if r["dimension"] == dimension], "min_score", False)
    )


def _categories(rows: list[Row], rubrics: WeightSets) -> dict[str, str]:
    for row in rows:
        if row.text("rubric") not in rubrics:
            raise row.error(f"rubric {row['rubric']!r} is not in rubric_weights.csv")
    return {row.text("category"): row["rubric"] for row in rows}


def _safety_pattern(row: Row) -> model.SafetyPattern:
    if row["kind"] not in SAFETY_KINDS:
        raise row.error(f"kind must be one of {', '.join(SAFETY_KINDS)}, got {row['kind']!r}")
    try:
        regex = re.compile(row.text("pattern"))
    except (re.error, OverflowError, RecursionError) as error:
        raise row.error(f"pattern is not a regular expression: {error}") from None
    if regex.search("") and regex.search("x"):
        raise row.error("pattern matches every text; look for a stray | or *")
    return model.SafetyPattern(row.text("name"), row["kind"], row["pattern"])


def _aliases(rows: list[Row]) -> dict[str, str]:
    rows = [row for row in rows if row.text("alias") != row.text("model")]
    aliases = {row["alias"]: row["model"] for row in rows}
    for row in rows:
        if row["model"] in aliases:
            raise row.error(
                f"{row['model']!r} is itself an alias, and aliases do not chain; "
                "point both at the model's final name"
            )
    return aliases


def _adjustments(rows: list[Row]) -> tuple[model.ListedAdjustment, ...]:
    listed: dict[tuple[str, str, str], model.ListedAdjustment] = {}
    for row in rows:
        if row["kind"] not in _ADJUSTMENT_KINDS:
            raise row.error(f"kind must be {RED_FLAG} or {BONUS}, got {row['kind']!r}")
        key = (row.text("rubric"), _ADJUSTMENT_KINDS[row["kind"]], row.text("name"))
        if key in listed:
            raise row.error(f"{', '.join(key)} is listed twice")
        points = row.number("points", 0, TOP_SCORE) if row["points"] else None
        listed[key] = model.ListedAdjustment(*key, points, row["explanation"] or None)
    return tuple(listed[key] for key in sorted(listed))


def _parameters(rows: list[Row], seed: Path) -> model.Parameters:
    whole = {field.name: field.type == "int" for field in fields(model.Parameters)}
    highest = {
        **dict.fromkeys(("high_confidence", "medium_confidence", "min_run_share"), 1),
        **dict.fromkeys(("anomaly_history", "anomaly_min_history"), 1000),
        **dict.fromkeys(("inverted_false_alarm_rate", "inverted_suspect_p", "flaky_share"), 1),
        "trusted_correlation": 1,
        "tie_share": 1,
        "default_suite_weight": _MAX_SUITE_WEIGHT,
    }
    values: dict[str, Any] = {}
    for row in rows:
        name = row["name"]
        if name not in whole:
            raise row.error(f"unknown parameter {name!r}; they are {', '.join(whole)}")
        if whole[name]:
            # A standard deviation needs two values.
            lowest = 2 if name.startswith("anomaly") else 0
            values[name] = row.whole_number("value", lowest, highest.get(name, _MAX_DAYS))
        else:
            values[name] = row.number("value", 0, highest.get(name, TOP_SCORE), 3)
    _require(seed, values, *whole)
    return model.Parameters(**values)
