"""Finds two runs in the marts and puts them through the gate."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from scorehouse.errors import UsageError
from scorehouse.query.contrast import run_contrasts
from scorehouse.query.directions import SIGNS, how_to_settle
from scorehouse.query.pairing import Change, Measure, Pairing, nothing_to_pair, read_pairing
from scorehouse.query.runs import Match, match_runs
from scorehouse.query.sliced_pairing import slice_pairing
from scorehouse.query.slicing import WHOLE, Label, Slicing
from scorehouse.stats.gate import GateRules, GateTests, Outcome, outcome_of, run_gate
from scorehouse.store.marts import Marts, Rows

_FIGURES = (
    "baseline_score",
    "candidate_score",
    "shared_count",
    "missing_count",
    "error_count",
    "difference",
    "ci_low",
    "ci_high",
    "p_value",
    "p_adjusted",
    "detectable_drop",
)
_FAULTS = ("regressed", "below_floor", "unknown_direction", "errors", "unproven")


@dataclass(frozen=True)
class Tested:
    """One row of the gate: `(all)`, a suite, or a metric that is not on the suites board."""

    measure: Measure
    finding: str
    figures: dict[str, Any]
    margin: float
    changes: list[Change]
    is_suite: bool
    is_pass_or_fail: bool
    how_to_settle: str | None  # an unknown direction

    def gain(self, change: Change) -> float:
        """Return how much better it got; 0 if nobody has said which way that is."""
        sign = SIGNS[self.measure.direction]
        return sign * (change.new - change.old) if sign else 0


@dataclass(frozen=True)
class Gated:
    """One system of the candidate run."""

    match: Match
    what_differs: list[str]  # as baseline against candidate
    tests: list[Tested]  # `(all)` first, if there are suites
    slices: dict[Label, list[Tested]]  # the same again, for each value of `--by`

    def every_test(self) -> list[tuple[Label, Tested]]:
        parts = {Label(): self.tests} | self.slices
        return [(label, test) for label, tests in parts.items() for test in tests]


@dataclass(frozen=True)
class GateReport:
    rules: GateRules
    outcome: Outcome
    systems: list[Gated]
    slicing: Slicing
    selection: list[str]  # sentences on which items were tested

    def faults(self) -> list[tuple[Gated, Label, Tested]]:
        """Return what kept it from passing: regressions first, and the narrowest test first."""
        found = [
            (system, label, test)
            for system in self.systems
            for label, test in system.every_test()
            if test.finding in _FAULTS and self.outcome != "pass"
        ]
        return sorted(
            found,
            key=lambda each: (
                _FAULTS.index(each[2].finding),
                each[1].tag is None,
                each[2].measure.suite_id is None,
            ),
        )

    def rows(self) -> Rows:
        return Rows.from_dicts(
            [
                self._row(system, test)
                | (label._asdict() | {"selection": self.selection} if self.slicing else {})
                for system in self.systems
                for label, test in system.every_test()
            ]
        )

    def _row(self, system: Gated, test: Tested) -> dict[str, Any]:
        old, new, rivals = system.match
        return {
            "outcome": str(self.outcome),
            "baseline_run": rivals[0].run_id,
            "baseline_model": old.model if old else None,
            "candidate_run": new.run_id,
            "candidate_model": new.model,
            "suite_id": test.measure.name,
            "finding": test.finding,
            **test.figures,
            "worse_cases": [each.case_id for each in test.changes if test.gain(each) < 0],
            "better_cases": [each.case_id for each in test.changes if test.gain(each) > 0],
            "metric": test.measure.metric,
            "direction": test.measure.direction,
            "margin": test.margin,
            "is_finished": _is_finished(system.match),
            "what_differs": system.what_differs,
            "how_to_settle": test.how_to_settle,
        }


def gate_runs(
    marts: Marts,
    baseline: str,
    candidate: str,
    model: str | None,
    baseline_model: str | None,
    rules: GateRules,
    slicing: Slicing = WHOLE,
) -> GateReport:
    """Compare two runs, paired by case. `baseline` may be `previous`."""
    _check_numbers(rules)
    matches = match_runs(marts, baseline, candidate, model, baseline_model)
    found = [
        (match, slice_pairing(pairing, slicing, f"of {match.candidate.model} in these runs"))
        for match in matches
        if (pairing := read_pairing(marts, match.baseline, match.candidate, rules.metric))
    ]
    if not found:
        runs = [run for match in matches for run in (*match.rivals, match.candidate)]
        raise nothing_to_pair(marts, runs, rules.metric)
    for _, own in found:
        _check_floor(marts, own.whole, rules)
    tests = run_gate(
        [own.whole.paired for _, own in found],
        rules,
        [_is_finished(match) for match, _ in found],
        [part.paired for _, own in found for part in own.slices.values()],
    )
    of_slices = iter(tests[len(found) :])
    systems = [
        Gated(
            match,
            _what_differs(marts, match, own.whole),
            _by_row(marts, own.whole, of_whole),
            {label: _by_row(marts, part, next(of_slices)) for label, part in own.slices.items()},
        )
        for (match, own), of_whole in zip(found, tests, strict=False)
    ]
    remarks = list(dict.fromkeys(remark for _, own in found for remark in own.remarks))
    return GateReport(rules, outcome_of(tests), systems, slicing, remarks)


def _check_numbers(rules: GateRules) -> None:
    for flag, value in (("--margin", rules.margin), ("--min-score", rules.min_score or 0)):
        if rules.metric is None and not 0 <= value <= 1:
            raise UsageError(
                f"{flag} is a share from 0 to 1 (0.05 is five points), got {value}. "
                "With --metric, it is in that metric's units"
            )
        if not math.isfinite(value):
            raise UsageError(f"{flag} must be a finite number, got {value}")
    if rules.margin < 0:
        raise UsageError(f"--margin is a size, whichever way is worse, so not {rules.margin}")


def _check_floor(marts: Marts, pairing: Pairing, rules: GateRules) -> None:
    """A floor that could not be applied would read as met."""
    if rules.min_score is None:
        return
    if rules.metric is None and 0 not in pairing.rows:
        raise UsageError("--min-score is for rates, and these runs have none. Add --metric NAME")
    for measure in pairing.measures if rules.metric else ():
        if note := _note(marts, measure):
            raise UsageError(f"--min-score needs to know which way is better. {note}")


def _is_finished(match: Match) -> bool:
    return all(run.is_finished for run in (match.baseline, match.candidate) if run)


def _note(marts: Marts, measure: Measure) -> str | None:
    if measure.direction != "unknown":
        return None
    return how_to_settle(marts, str(measure.suite_id), str(measure.metric))


def _what_differs(marts: Marts, match: Match, pairing: Pairing) -> list[str]:
    old, new, _ = match
    return run_contrasts(marts, old, new, pairing.measures) if old else []


def _by_row(marts: Marts, pairing: Pairing, tests: GateTests) -> list[Tested]:
    columns = {name: getattr(tests, name).tolist() for name in _FIGURES}
    is_pass_or_fail = pairing.paired.is_pass_or_fail
    changes = pairing.changes(pairing.paired.old.mean, pairing.paired.new.mean)
    return [
        Tested(
            pairing.measures[row],
            str(tests.finding[row]),
            {name: None if math.isnan(each[row]) else each[row] for name, each in columns.items()},
            float(tests.margin[row]),
            changes[row],
            bool(pairing.paired.is_suite[row]),
            bool(is_pass_or_fail[row]),
            _note(marts, pairing.measures[row]),
        )
        for row in pairing.rows
    ]
