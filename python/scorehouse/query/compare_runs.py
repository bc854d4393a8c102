"""Compares two runs as the marts compare two systems, whether or not those runs stand."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from scorehouse.errors import UsageError
from scorehouse.query.compare_systems import SPENDING, UNTESTED, Row, Scope
from scorehouse.query.contrast import run_contrasts
from scorehouse.query.largest_gaps import MOST_DIFFERENCES
from scorehouse.query.leaderboard import ALL, METRICS, in_words
from scorehouse.query.macros import renderer
from scorehouse.query.names import unknown_name
from scorehouse.query.pairing import Change, Measure, Pairing, nothing_to_pair, read_pairing
from scorehouse.query.runs import Run, called, systems_of
from scorehouse.query.sliced_pairing import slice_pairing
from scorehouse.query.slicing import Label, Slicing
from scorehouse.stats.comparisons import NO_DIRECTION
from scorehouse.stats.intervals import ALPHA
from scorehouse.store.marts import Marts

_SPENDING = """
select if(grouping(suite_id) = 0, suite_id, null), {{ spending('attempts') }}
from intermediate.int_attempt_costs as attempts
where {{ run }}
group by rollup (suite_id)
"""
_TOO_FEW = "the runs share fewer than two items here, so they cannot be compared"


def compare_runs(
    marts: Marts, run_a: str, run_b: str, scope: Scope, model: str | None, slicing: Slicing
) -> list[Row]:
    """Return rows shaped like those of `compare_systems`, with differences as `a` less `b`."""
    if scope.window is not None or scope.board not in (None, "suites", METRICS):
        raise UsageError("runs have no window, and stand only on the boards suites and metrics")
    if run_a == run_b:
        raise UsageError(f"name two different runs; both are {run_a!r}")
    a, b = (_one_system(marts, run_id, model) for run_id in (run_a, run_b))
    if not (pairing := read_pairing(marts, b, a, scope.metric)):
        raise nothing_to_pair(marts, [a, b], scope.metric)
    whole, slices, remarks = slice_pairing(pairing, slicing, "in these runs")
    # Costs are not sliced, and so are null.
    spending = [{}, {}] if slicing else _spending(marts, a, b)
    common = {
        **{"time_window": None, "model_a": a.model, "model_b": b.model},
        **{"run_a": a.run_id, "run_b": b.run_id},
        **{"is_finished_a": a.is_finished, "is_finished_b": b.is_finished},
        **{"what_differs": run_contrasts(marts, a, b, whole.measures), "selection": remarks},
    }
    unfinished = [f"{run.run_id}: unfinished run." for run in (a, b) if not run.is_finished]
    rows = []
    for label, part in (slices or {Label(): whole}).items():
        for row in _in_scope(part, scope):
            for side, run, spent in zip("ab", (a, b), spending, strict=True):
                figures = spent.get(row["suite_id"], [None] * len(SPENDING))
                row |= {f"{name}_{side}": x for name, x in zip(SPENDING, figures, strict=True)}
                if row["board"] == METRICS and (missing := row[f"missing_count_{side}"]):
                    row["caveats"].append(f"{run.run_id}: {missing:,} missing.")
                if lacking := row[f"lacking_{side}"]:
                    row["caveats"].append(f"{run.run_id} lacks {lacking:,} of the other's items.")
            rows.append(row | common | {"caveats": row["caveats"] + unfinished, "label": label})
    if not rows:
        known = sorted({str(each.suite_id) for each in pairing.measures[1:]})
        if scope.category not in (ALL, *known):
            raise unknown_name("suite in these runs", scope.category, known)
        place = f"with {slicing.selection}" if slicing.where else f"on the {scope.board} board"
        raise UsageError(f"these runs have nothing there {place}")
    return rows


def _spending(marts: Marts, *runs: Run) -> list[dict[str | None, list[Any]]]:
    render = renderer("arithmetic", "engines", "slices")
    found = (marts.rows(render(_SPENDING, run=run.condition)).values for run in runs)
    return [{suite: figures for suite, *figures in rows} for rows in found]


def _in_scope(pairing: Pairing, scope: Scope) -> Iterator[Row]:
    measures = pairing.measures
    suites = [row for row in pairing.rows if pairing.paired.is_suite[row]]
    chosen = {
        "suites": [row for row in suites if measures[row].name == scope.category],
        METRICS: [
            row
            for row, each in enumerate(measures)
            if row and scope.category in (ALL, each.suite_id, each.category)
        ],
    }
    for board in [scope.board] if scope.board else chosen:
        tested = _tested(pairing, board)
        yield from (tested[number] for number in chosen[board])


def _one_system(marts: Marts, run_id: str, model: str | None) -> Run:
    systems = systems_of(marts, run_id)
    names = [each.model for each in systems]
    if model is not None and len(systems) > 1:
        systems = [each for each in systems if each.model == model] or called(model, systems)
        if not systems:
            raise unknown_name(f"model in the run {run_id}", model, names)
    if len(systems) > 1:
        held = in_words([each.model for each in systems])
        raise UsageError(f"the run {run_id} holds {held}; choose one with --model")
    return systems[0]


def _tested(pairing: Pairing, board: str) -> list[Row]:
    """Return every row as this board has it."""
    paired, measures = pairing.paired, pairing.measures
    counts_errors = np.array([board == "suites" or each.is_case for each in measures])
    sides = {"a": paired.new, "b": paired.old}
    b, a = pairing.on_board(board)
    tests = paired.changes(b, a, counts_errors=counts_errors).against(0)
    changes, own = pairing.changes(b, a), paired.in_own_units
    shared = paired.count(~np.isnan(a - b))
    columns: dict[str, Any] = {
        **{name: own(getattr(tests, name)) for name in ("difference", "std_error")},
        **{"ci_low": own(tests.ci_low), "ci_high": own(tests.ci_high)},
        **{"p_value": tests.p_value, "p_adjusted": tests.p_value},
    }
    for (name, side), values in zip(sides.items(), (a, b), strict=True):
        columns[f"score_{name}"] = own(paired.mean(values, side.weight))
        columns[f"missing_count_{name}"] = paired.count(side.errors)
        columns[f"lacking_{name}"] = paired.count(side.count == 0)

    suites = [number for number in range(1, paired.size) if paired.is_suite[number]]
    rows = []
    for number, measure in enumerate(measures):
        row = {name: each[number].item() for name, each in columns.items()}
        row = {name: None if math.isnan(value) else value for name, value in row.items()}
        is_clear = row["p_value"] is not None and row["p_value"] < ALPHA
        row |= {
            "board": board,
            "category": measure.name if board == "suites" else measure.category,
            "suite_id": measure.suite_id,
            "metric": measure.metric if board == METRICS else None,
            "direction": measure.direction,
            "suite_name": measure.name if paired.is_suite[number] else None,
            "is_case": measure.is_case,
            "method": "paired",
            "verdict": "undecided",
            "note": NO_DIRECTION if measure.direction == "unknown" else tests.note[number],
            "caveats": [],
        }
        if is_clear and board == "suites":  # the metrics' verdicts wait for their family
            row["verdict"] = "a_better" if row["difference"] > 0 else "b_better"
        if shared[number] < 2:
            row |= UNTESTED | {"note": _TOO_FEW}
        parts = [number] if number else suites
        rows.append(
            row
            | {"shared_count": int(shared[number])}
            | {"shared_suites": [measures[part].name for part in parts if shared[part]]}
            | {"largest_differences": _largest([(measures[n], changes[n]) for n in parts], board)}
        )
    return rows


def _largest(parts: list[tuple[Measure, list[Change]]], board: str) -> list[Row]:
    items: list[Row] = [
        {
            "suite_id": measure.name if board == "suites" else measure.suite_id,
            "item": change.case_id,
            "score_a": change.new,
            "score_b": change.old,
        }
        for measure, changes in parts
        for change in changes
    ]
    items.sort(key=lambda item: -abs(item["score_a"] - item["score_b"]))
    return items[:MOST_DIFFERENCES]
