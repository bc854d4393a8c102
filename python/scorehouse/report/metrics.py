"""A suite's metrics side by side: systems against metrics, with a model's variants together."""

from __future__ import annotations

import math
from dataclasses import dataclass

from scorehouse.query.corrected import CORRECTED_KEY, has_correction, on_corrected_leader
from scorehouse.query.directions import how_to_settle
from scorehouse.query.figures import rank_range
from scorehouse.query.leaderboard import in_words
from scorehouse.report.parts import (
    MISSING,
    MOST_MODELS,
    Cell,
    Row,
    Table,
    command,
    counted,
    left_out,
)
from scorehouse.report.slices import Slice

_WHICH_WAY = {"higher": "", "lower": " (lower is better)", "unknown": " (direction unknown)"}
_BASES = "select model, base_model from marts.systems"


@dataclass(frozen=True)
class Overview:
    summary: str
    table: Table
    notes: list[str]


def summary(views: list[Slice]) -> str:
    """Say how many of one suite's metrics have a clear leader, and where people disagree."""
    disputed = [str(view.of.metric) for view in views if on_corrected_leader(view.rows)]
    if not disputed:
        return _leaders(views)
    return f"{_leaders(views)} By people's labels, another system is first on {in_words(disputed)}."


def _leaders(views: list[Slice]) -> str:
    first, *others = views
    if not others:
        return f"On {first.of.suite_id}, by {first.of.metric}: {first.verdict}"
    contested = [view for view in views if view.rows[1:] and view.direction != "unknown"]
    if not contested:
        return f"On {first.of.suite_id}, no metric ranks two systems."
    count = sum(view.is_established for view in contested)
    which = "" if len(contested) == len(views) else " with systems to rank"
    return (
        f"On {first.of.suite_id}, a lead is established on {count} of "
        f"{counted(len(contested), 'metric')}{which}."
    )


def overview(views: list[Slice]) -> Overview:
    views = sorted(views, key=lambda view: -len(view.rows))
    marts, suite = views[0].marts, str(views[0].of.suite_id)
    held = [{row["model"]: row for row in view.rows} for view in views]
    best: dict[str, float] = {}
    for row in (row for view in views for row in view.rows):
        best[row["model"]] = min(best.get(row["model"], math.inf), row["group_rank"] or math.inf)
    kept = sorted(best, key=lambda model: (best[model], model))[:MOST_MODELS]
    bases = {row["model"]: row["base_model"] for row in marts.dicts(_BASES)}
    # By name, since no one metric orders them.
    kept.sort(key=lambda model: (bases.get(model, model), model))
    rows: list[list[str | Cell]] = [
        [
            _system(model, bases.get(model, model)),
            *(_cell(view, own.get(model)) for view, own in zip(views, held, strict=True)),
        ]
        for model in kept
    ]
    header = ["System", *(f"{view.of.metric}{_WHICH_WAY[view.direction]}" for view in views)]
    lister = command(
        "leaderboard", "metrics", "--window", views[0].window.name, "--category", suite
    )
    notes = left_out(len(kept), len(best), "systems, those that rank best on some metric", lister)
    notes += [
        how_to_settle(marts, suite, str(view.of.metric))
        for view in views
        if view.direction == "unknown"
    ]
    notes += [CORRECTED_KEY] * any(has_correction(row) for view in views for row in view.rows)
    notes += [
        f"{view.of.metric}: {each}" for view in views for each in on_corrected_leader(view.rows)
    ]
    return Overview(summary(views), Table(header, rows), notes)


def _corrected(view: Slice, row: Row) -> tuple[str, str]:
    span = view.interval(row["corrected_ci_low"], row["corrected_ci_high"])
    return f"corrected {view.figure(row['corrected_score'])}", span


def _system(model: str, base: str) -> Cell:
    return Cell(base, model.removeprefix(base).strip(), "variant" * (model != base))


def _cell(view: Slice, row: Row | None) -> Cell:
    if row is None:
        return Cell(MISSING, footnote="The system has no score for this metric.")
    if row["score"] is None:
        return Cell(MISSING, footnote="Every value is missing.")
    could_lead = row["rank_best"] == 1 and len(view.rows) > 1
    lines = (
        view.interval(row["ci_low"], row["ci_high"]) or "no interval",
        f"rank {rank_range(row)}" if row["rank_best"] and view.rows[1:] else "",
        *(_corrected(view, row) if has_correction(row) else ()),
        row["caveat"],
    )
    text = "● " * could_lead + view.figure(row["score"])
    return Cell(text, tuple(filter(None, lines)), "better" * could_lead)
