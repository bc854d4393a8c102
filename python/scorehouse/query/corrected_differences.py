"""Adds to a comparison the difference that people would have found."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from scorehouse.query.directions import SIGNS
from scorehouse.query.leaderboard import ALL_TIME, METRICS
from scorehouse.query.macros import renderer
from scorehouse.stats.comparisons import as_one_family
from scorehouse.stats.corrections import Labelled, Scale, corrected_difference, corrected_score
from scorehouse.store.marts import Marts

CORRECTED_COLUMNS = tuple(
    f"corrected_{name}"
    for name in ("score_a", "score_b", "difference", "ci_low", "ci_high", "p_adjusted", "verdict")
)

_LABELLED = "select distinct run_id, model, suite_id, metric from intermediate.int_label_pairs"
_ITEMS = """
with items as materialized (
    select *, (run_id, model) = ($run_a, $model_a) as is_a
    from intermediate.int_labelled_items
    where suite_id = $suite_id and metric = $metric and time_window in ('(run)', $window)
        and (is_a or (run_id, model) = ($run_b, $model_b))
)
select is_a, grade, coalesce(label, 'nan') as label, draw_no as draw
from ({{ numbered_draws('items', 'item_id') }})
"""
_SIDES = ("suite_id", "metric", "run_a", "model_a", "run_b", "model_b")


def _scale_of(marts: Marts, suite_id: str, metric: str) -> Scale:
    [ends] = marts.rows(
        "select scale_min, scale_max, shares_from from intermediate.int_metrics "
        "where suite_id = ? and metric = ?",
        [suite_id, metric],
    ).values
    return Scale(*(math.nan if end is None else float(end) for end in ends))


def add_corrected_differences(marts: Marts, rows: list[dict[str, Any]]) -> None:
    """Fill in `CORRECTED_COLUMNS` where both sides have a corrected score, as one Holm family."""
    labelled = set(map(tuple, marts.rows(_LABELLED).values)) if marts.are_current else set()
    family = []
    for row in (row for row in rows if row["board"] == METRICS):
        own = [(row[f"run_{s}"], row[f"model_{s}"], row["suite_id"], row["metric"]) for s in "ab"]
        if labelled.issuperset(own) and (p_value := _add(marts, row)) is not None:
            family.append((row, p_value))
    leads = [SIGNS[row["direction"]] * row["corrected_difference"] for row, _ in family]
    tested = as_one_family(np.array([p_value for _, p_value in family]), np.array(leads))
    for (row, _), p_adjusted, verdict in zip(family, *tested, strict=True):
        row |= {"corrected_p_adjusted": _known(float(p_adjusted)), "corrected_verdict": verdict}


def _add(marts: Marts, row: dict[str, Any]) -> float | None:
    """Return the difference's own p-value, or None if a side has too few labels."""
    chosen = {name: row[name] for name in _SIDES} | {"window": row["time_window"] or ALL_TIME}
    items = marts.connection.execute(renderer("draws")(_ITEMS), chosen).fetchnumpy()
    a, b = (
        Labelled(*(np.asarray(items[name][is_own]) for name in ("grade", "label", "draw")))
        for is_own in (items["is_a"], ~items["is_a"])
    )
    [fewest] = marts.column("select greatest(min_labels, 1) from policy.settings")
    if min(np.count_nonzero(~np.isnan(side.label)) for side in (a, b)) < fewest:
        return None
    scale = _scale_of(marts, row["suite_id"], row["metric"])
    found = corrected_difference(a, b, scale)
    scores = (corrected_score(side, scale).estimate for side in (a, b))
    figures = map(_known, (*scores, found.estimate, found.ci_low, found.ci_high))
    row.update(zip(CORRECTED_COLUMNS, figures, strict=False))
    return found.p_value if math.isfinite(found.estimate) else None


def _known(value: float) -> float | None:
    return value if math.isfinite(value) else None
