"""Decides whether a candidate run is worse than its baseline, paired by case."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from scorehouse.stats.arrays import Flags, Floats, Integers, quotient
from scorehouse.stats.differences import holm
from scorehouse.stats.intervals import ALPHA
from scorehouse.stats.moments import NEGLIGIBLE
from scorehouse.stats.paired import Attempts, Changes, Paired
from scorehouse.stats.power import detectable_drop


class Finding(StrEnum):
    """What one row of the gate found. Where several apply, the first here stands."""

    REGRESSED = "regressed"
    BELOW_FLOOR = "below_floor"
    MISSING_CASES = "missing_cases"
    UNKNOWN_DIRECTION = "unknown_direction"
    ERRORS = "errors"
    TOO_FEW_CASES = "too_few_cases"
    UNPROVEN = "unproven"
    UNFINISHED = "unfinished"
    OK = "ok"


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class GateRules:
    """The margin and the floor are for rates or, if one is named, for `metric` in its units."""

    margin: float = 0.0
    non_inferior: bool = False
    min_score: float | None = None
    metric: str | None = None


@dataclass(frozen=True)
class GateTests:
    """One element for each row of a `Paired`, in that row's own units.

    Differences are candidate less baseline, over the cases that ran in both.
    """

    baseline_score: Floats
    candidate_score: Floats
    shared_count: Integers
    missing_count: Integers
    error_count: Integers
    difference: Floats
    ci_low: Floats
    ci_high: Floats
    p_value: Floats
    p_adjusted: Floats
    detectable_drop: Floats
    margin: Floats
    finding: list[Finding]


def run_gate(
    systems: Sequence[Paired],
    rules: GateRules,
    are_finished: Sequence[bool] | None = None,
    slices: Sequence[Paired] = (),
) -> list[GateTests]:
    """Test every row of every system, and then of every slice of them, as one family.

    A slice is like a suite: it has no floor, and is no obstacle if it is too small to test.
    """
    trials = [_Trial(paired, rules) for paired in systems]
    trials += [_Trial(paired, replace(rules, min_score=None), is_slice=True) for paired in slices]
    p_adjusted, family_size = _as_one_family(trials, [trial.p_value for trial in trials])
    p_with_errors, _ = _as_one_family(trials, [trial.p_with_errors for trial in trials])
    finished = [*(are_finished or [True] * len(systems)), *[True] * len(slices)]
    return [
        trial.judged(own, with_errors, family_size, is_finished)
        for trial, own, with_errors, is_finished in zip(
            trials, p_adjusted, p_with_errors, finished, strict=True
        )
    ]


def outcome_of(tests: Iterable[GateTests]) -> Outcome:
    found = {finding for each in tests for finding in each.finding} - {Finding.OK}
    if found & {Finding.REGRESSED, Finding.BELOW_FLOOR}:
        return Outcome.FAIL
    return Outcome.INCONCLUSIVE if found else Outcome.PASS


class _Trial:
    """One system's rows, before the correction for the family."""

    def __init__(self, paired: Paired, rules: GateRules, is_slice: bool = False) -> None:
        self.paired, self.rules, self.is_slice = paired, rules, is_slice
        self.is_overall = np.arange(paired.size) == 0
        self.worst = np.where(paired.direction < 0, paired.highest, paired.lowest)
        self.best = np.where(paired.direction < 0, paired.lowest, paired.highest)
        is_rate = paired.is_share & (paired.direction > 0) & (paired.lowest == 0)
        self.own_margin = np.where(is_rate | (rules.metric is not None), float(rules.margin), 0)
        with np.errstate(over="ignore"):
            self.margin = np.minimum(self.own_margin / paired.unit, 1 / NEGLIGIBLE)
        self.ran = paired.changes(paired.old.mean, paired.new.mean)
        self.p_value = _p_worse(self.ran, paired.direction, self.margin)
        self.p_with_errors = self._p_with_errors()

    def _p_with_errors(self) -> Floats:
        """An error is a share's worst value. Any other metric is tested for having more errors."""
        paired = self.paired
        has_worst = paired.is_share & (paired.direction != 0)
        old, new = (
            np.where(
                has_worst[paired.row],
                paired.direction[paired.row] * side.with_errors_as(self.worst[paired.row]),
                1 - quotient(side.errors, side.count),
            )
            for side in (paired.old, paired.new)
        )
        changes = paired.changes(old, new, counts_errors=True, are_verdicts=~has_worst)
        return _p_worse(changes, np.ones(paired.size, np.int64), has_worst * self.margin)

    def judged(
        self, p_adjusted: Floats, p_with_errors: Floats, family_size: int, is_finished: bool
    ) -> GateTests:
        paired, old, new = self.paired, self.paired.old, self.paired.new
        tested = self.ran.against(0)
        shared = paired.count(~np.isnan(old.mean) & ~np.isnan(new.mean))
        expected, errors = paired.count(old.count > 0), paired.count(new.errors)
        missing = paired.count(new.count == 0)
        is_mostly_unseen = 2 * shared < expected
        at_worst = paired.mean(new.with_errors_as(self.worst[paired.row]), new.weight)
        is_outage = (p_with_errors < ALPHA) | self._misses_floor(at_worst) | is_mostly_unseen
        is_significant, is_untested = p_adjusted < ALPHA, np.isnan(self.p_value)
        # A lone case in a small suite is no obstacle, while something else can be tested.
        must_be_tested = self.is_overall if expected[0] else is_untested.all()
        must_be_tested = must_be_tested & (not self.is_slice)
        is_proven = ((paired.direction < 0) | (tested.ci_low > -self.margin)) & (
            (paired.direction > 0) | (tested.ci_high < self.margin)
        )
        conditions = {
            Finding.REGRESSED: is_significant & (paired.direction != 0),
            Finding.BELOW_FLOOR: self._misses_floor(self._at_best()),
            Finding.MISSING_CASES: missing > 0,
            Finding.UNKNOWN_DIRECTION: is_significant,
            Finding.ERRORS: is_outage & (errors > 0),
            Finding.TOO_FEW_CASES: is_mostly_unseen | (must_be_tested & is_untested),
            Finding.UNPROVEN: self.rules.non_inferior & (expected > 0) & ~is_proven,
            Finding.UNFINISHED: np.full(paired.size, not is_finished),
        }
        baseline_score = self._score(old)
        drop = detectable_drop(self.ran, self.margin, max(family_size, 1))
        room = np.where(paired.direction == 0, 1, np.abs(baseline_score - self.worst))
        own = paired.in_own_units
        return GateTests(
            baseline_score=own(baseline_score),
            candidate_score=own(self._score(new)),
            shared_count=shared,
            missing_count=missing,
            error_count=errors,
            difference=own(tested.difference),
            ci_low=own(tested.ci_low),
            ci_high=own(tested.ci_high),
            p_value=self.p_value,
            p_adjusted=p_adjusted,
            detectable_drop=own(np.where(paired.is_share & (drop > room), np.nan, drop)),
            margin=self.own_margin,
            finding=[
                next((finding for finding, holds in conditions.items() if holds[row]), Finding.OK)
                for row in range(paired.size)
            ],
        )

    def _score(self, side: Attempts) -> Floats:
        """As the marts score it: an error fails in a suite, and is left out of another metric."""
        row = self.paired.row
        values = np.where(
            self.paired.is_suite[row], side.with_errors_as(self.worst[row]), side.mean
        )
        return self.paired.mean(values, side.weight)

    def _at_best(self) -> Floats:
        """Return the candidate's score had every error, and every lacking case, been perfect."""
        old, new, best = self.paired.old, self.paired.new, self.best[self.paired.row]
        is_held = new.count > 0
        values = np.where(is_held, new.with_errors_as(best), best)
        return self.paired.mean(values, np.where(is_held, new.weight, old.weight))

    def _misses_floor(self, score: Floats) -> Flags:
        """The floor is for the mean of suites, and for a named metric that is no part of that."""
        paired = self.paired
        if self.rules.min_score is None:
            return np.zeros(paired.size, np.bool_)
        has_floor = self.is_overall | (~paired.is_suite & (self.rules.metric is not None))
        with np.errstate(over="ignore"):
            lead = np.sign(paired.direction) * (score - self.rules.min_score / paired.unit)
        misses: Flags = has_floor & (lead < -NEGLIGIBLE)
        return misses


def _p_worse(changes: Changes, direction: Integers, margin: Floats) -> Floats:
    """Return p-values for a change beyond the margin: for the worse, or either way if unknown.

    They are two-sided, so that a drop is significant just when its 95% interval is past the margin.
    """
    worse = np.where(direction == 0, np.sign(changes.centre), -direction)
    p_value = changes.against(worse * margin).p_value
    return np.where((worse * changes.centre > margin) | np.isnan(p_value), p_value, 1.0)


def _as_one_family(trials: list[_Trial], p_values: list[Floats]) -> tuple[list[Floats], int]:
    """Return the p-values after Holm's correction, and the number of tests."""
    p_all = np.concatenate(p_values)
    starts = np.cumsum([0, *map(len, p_values)])
    same_as = np.arange(len(p_all))
    for trial, start in zip(trials, starts, strict=False):
        # The mean of one suite is that suite's test again.
        suites = np.flatnonzero(trial.paired.is_suite & ~np.isnan(trial.ran.centre))
        if len(suites) == 2:
            same_as[start] = start + suites[1]
    members = np.where(same_as == np.arange(len(p_all)), p_all, np.nan)
    adjusted = np.split(holm(members)[same_as], starts[1:-1])
    return adjusted, int(np.count_nonzero(~np.isnan(members)))
