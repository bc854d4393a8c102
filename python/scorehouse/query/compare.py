"""Sets two systems or two runs side by side: on each board, and on every metric."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import Any

import numpy as np

from scorehouse.errors import UsageError
from scorehouse.query.compare_runs import compare_runs
from scorehouse.query.compare_systems import SPENDING, Row, Scope, compare_systems
from scorehouse.query.corrected_differences import CORRECTED_COLUMNS, add_corrected_differences
from scorehouse.query.directions import SIGNS, how_to_settle
from scorehouse.query.leaderboard import BOARDS, METRICS, board_named, check_window
from scorehouse.query.names import resolve_system
from scorehouse.query.runs import run_ids
from scorehouse.query.slicing import Label, Slicing
from scorehouse.records.model import NO_RUN
from scorehouse.stats.comparisons import as_one_family
from scorehouse.stats.power import further_items
from scorehouse.store.marts import Marts, Rows

_COLUMNS = (
    *("board", "time_window", "category", "model_a", "model_b", "shared_count", "difference"),
    *("std_error", "ci_low", "ci_high", "p_value", "p_adjusted", "verdict", "method", "note"),
    *(f"{name}_{side}" for name in ("score", *SPENDING) for side in "ab"),
    *("more_items_needed", "largest_differences", "comparison_group", "metric", "direction"),
    *(f"{name}_{side}" for name in ("run", "missing_count", "is_finished") for side in "ab"),
    *("caveats", "what_differs", "other_variants", "how_to_settle"),
    *CORRECTED_COLUMNS,
)


def compare_pair(
    marts: Marts, a: str, b: str, scope: Scope, model: str | None, slicing: Slicing
) -> Rows:
    """Return one row for each board, metric and slice, with differences as `a` less `b`."""
    if scope.board is not None:
        board_named(scope.board)
    if scope.window is not None:
        check_window(marts, scope.window)
    if scope.metric is not None:
        if scope.board not in (None, METRICS):
            raise UsageError(f"only the leaderboard {METRICS} has metrics to choose from")
        scope = scope._replace(board=METRICS)
    others: list[str] = []
    if _are_runs(marts, a, b):
        rows = compare_runs(marts, a, b, scope, model, slicing)
    else:
        if model is not None:
            raise UsageError("--model chooses a system within two runs, and these are not runs")
        (a, others), (b, more) = resolve_system(marts, a), resolve_system(marts, b)
        others = sorted({*others, *more} - {a, b})
        if a == b:
            hint = f". Its other variants: {', '.join(others)}" if others else ""
            raise UsageError(f"name two different models; both are {a!r}{hint}")
        rows = compare_systems(marts, a, b, scope)
        if slicing:
            from scorehouse.query.compare_slices import slice_comparison

            rows = slice_comparison(marts, rows, slicing)
    if not slicing:
        add_corrected_differences(marts, rows)
    rows, family = _by_slice(rows, slicing) if slicing.by else _each_metric_once(rows)
    _correct(family)
    for row in rows:
        row |= {"more_items_needed": _more_items(row), "other_variants": others}
        row |= row.get("label", Label())._asdict()
        if row["direction"] == "unknown":
            row["how_to_settle"] = how_to_settle(marts, row["suite_id"], row["metric"])
    columns = (*_COLUMNS, *Label._fields, "selection") if slicing else _COLUMNS
    return Rows(columns, [[row.get(name) for name in columns] for row in rows])


def _are_runs(marts: Marts, a: str, b: str) -> bool:
    """A name that is both a system's and a run's is the system's, unless the other is a run's."""
    systems = set(marts.column("select unnest([model, base_model]) from marts.systems"))
    if {a, b} <= systems:
        return False
    runs = {*run_ids(marts), NO_RUN}
    if {a, b} <= runs or not {a, b} & systems:
        return bool({a, b} & runs)
    if {a, b} <= runs | systems:
        run, system = (a, b) if b in systems else (b, a)
        raise UsageError(f"{run!r} is a run and {system!r} is a model; name two of one kind")
    return False


def _each_metric_once(
    rows: list[dict[str, Any]],
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Return the rows to show, and those of them that are one family of tests.

    The suites board's row stands for the cases, and for a rate that is all that it compares.
    """
    suites = next((row for row in rows if row["board"] == "suites"), None)

    def is_shown_already(row: dict[str, Any]) -> bool:
        # Scores with no run are never on the suites board.
        if suites is None or row["board"] != METRICS or NO_RUN in (row["run_a"], row["run_b"]):
            return False
        is_same = row["is_case"] or [row["suite_name"]] == suites["shared_suites"]
        return bool(is_same) and "corrected_difference" not in row

    shown = [row for row in rows if not is_shown_already(row)]
    stands_in = len(shown) < len(rows)
    return shown, [r for r in shown if r["board"] == METRICS or (stands_in and r is suites)]


def _by_slice(rows: list[Row], slicing: Slicing) -> tuple[list[Row], list[Row]]:
    """Return the rows to show and their family, which is all of them."""
    slices = defaultdict(list)
    for row in rows:
        slices[row["label"]].append(row)
    shown = [row for each in slicing.in_order(slices) for row in _each_metric_once(slices[each])[0]]
    shown.sort(key=lambda row: (list(BOARDS).index(row["board"]), row["category"]))
    return shown, shown


def _correct(family: list[dict[str, Any]]) -> None:
    p_values, gaps = (
        np.array([row[name] for row in family], dtype=np.float64)
        for name in ("p_value", "difference")
    )
    signs = np.array([SIGNS[row["direction"]] for row in family])
    for row, p_adjusted, verdict in zip(
        family, *as_one_family(p_values, signs * gaps), strict=True
    ):
        # Off the metrics board, a row keeps its own board's correction too.
        if not math.isnan(p_adjusted) and (
            row["board"] == METRICS or p_adjusted > row["p_adjusted"]
        ):
            row |= {"p_adjusted": float(p_adjusted), "verdict": verdict}
    undecided = sum(row["verdict"] == "undecided" and row["p_value"] is not None for row in family)
    for row in family:
        row["undecided_count"] = max(undecided, row.get("undecided_count", 0))


def _more_items(row: dict[str, Any]) -> int | None:
    if row["verdict"] != "undecided":
        return 0
    if row["ci_low"] is None or row["direction"] == "unknown":
        return None
    count = row["shared_count"] if row["method"] == "paired" else row["fewest_items"]
    width, family_size = row["ci_high"] - row["ci_low"], row.get("undecided_count", 1)
    return further_items(row["difference"], width, count, family_size)
