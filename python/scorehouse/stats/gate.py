"""Decides whether a candidate run is worse than its baseline, paired by case."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from scorehouse.stats.arrays import Flags, Floats, Integers, Labels, quotient, sum_by
from scorehouse.stats.differences import RateDifferences, holm, paired_rates
from scorehouse.stats.intervals import ALPHA
from scorehouse.stats.moments import NEGLIGIBLE, Moments
from scorehouse.stats.power import detectable_drop
from scorehouse.stats.strata import Strata


class Finding(StrEnum):
    """What one row of the gate found. Where several apply, the first here stands."""

    REGRESSED = "regressed"
    BELOW_FLOOR = "below_floor"
    MISSING_CASES = "missing_cases"
    ERRORS = "errors"
    TOO_FEW_CASES = "too_few_cases"
    UNPROVEN = "unproven"
    OK = "ok"


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class GateRules:
    margin: float = 0.0
    non_inferior: bool = False
    min_score: float | None = None


@dataclass(frozen=True)
class Attempts:
    """One run's attempts at each case. A case that the run lacks has a count of 0."""

    count: Floats
    passes: Floats
    errors: Floats

    @property
    def score(self) -> Floats:
        """As the marts score it, with errors as failures."""
        return quotient(self.passes, self.count)

    @property
    def score_when_run(self) -> Floats:
        return quotient(self.passes, self.count - self.errors)

    @property
    def best_score(self) -> Floats:
        """Had every error, and a case that is lacking, passed."""
        return np.nan_to_num(quotient(self.passes + self.errors, self.count), nan=1)


@dataclass(frozen=True)
class GateTests:
    """Element 0 is the mean of the suites; one for each of `suites` follows.

    Differences are candidate less baseline, over the cases that ran in both.
    """

    suites: Labels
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
    finding: list[Finding]

    @property
    def outcome(self) -> Outcome:
        found = set(self.finding) - {Finding.OK}
        if found & {Finding.REGRESSED, Finding.BELOW_FLOOR}:
            return Outcome.FAIL
        return Outcome.INCONCLUSIVE if found else Outcome.PASS


def run_gate(suite: Labels, baseline: Attempts, candidate: Attempts, rules: GateRules) -> GateTests:
    """Test the overall score and each suite as one family. `suite` names each case's suite."""
    rows = _Rows(suite)
    change = candidate.score_when_run - baseline.score_when_run
    ran = paired_rates(rows.strata(change))
    p_value, p_adjusted, family_size = _test_drop(ran, rules.margin)
    with_errors = paired_rates(rows.strata(candidate.score - baseline.score))
    _, p_with_errors, _ = _test_drop(with_errors, rules.margin)

    shared = rows.count(~np.isnan(change))
    missing = rows.count(candidate.count == 0)
    errors = rows.count(candidate.errors)
    baseline_score = rows.strata(baseline.score).mean
    candidate_score = rows.strata(candidate.score).mean
    is_overall, is_expected = np.arange(len(shared)) == 0, ~np.isnan(baseline_score)
    floor = np.where(is_overall, (rules.min_score or 0) - NEGLIGIBLE, -1)
    is_mostly_unseen = 2 * shared < rows.count(baseline.count > 0)
    is_outage = (p_with_errors < ALPHA) | (candidate_score < floor) | is_mostly_unseen
    ci_low, ci_high = ran.limits
    conditions = {
        Finding.REGRESSED: p_adjusted < ALPHA,
        Finding.BELOW_FLOOR: rows.strata(candidate.best_score).mean < floor,
        Finding.MISSING_CASES: missing > 0,
        Finding.ERRORS: is_outage & (errors > 0),
        Finding.TOO_FEW_CASES: is_mostly_unseen | (is_overall & (shared < 2)),
        Finding.UNPROVEN: rules.non_inferior & is_expected & ~(ci_low > -rules.margin),
    }
    drop = detectable_drop(ran, rules.margin, max(family_size, 1))
    return GateTests(
        suites=rows.suites,
        baseline_score=baseline_score,
        candidate_score=candidate_score,
        shared_count=shared,
        missing_count=missing,
        error_count=errors,
        difference=ran.difference,
        ci_low=ci_low,
        ci_high=ci_high,
        p_value=p_value,
        p_adjusted=p_adjusted,
        detectable_drop=np.where(drop <= baseline_score, drop, np.nan),
        finding=[
            next((finding for finding, holds in conditions.items() if holds[row]), Finding.OK)
            for row in range(len(shared))
        ],
    )


class _Rows:
    """Gathers figures of cases into the gate's rows: all suites, then each one."""

    def __init__(self, suite: Labels) -> None:
        self.suites, self._suite = np.unique(suite, return_inverse=True)

    def count(self, values: Flags | Floats) -> Integers:
        by_suite = sum_by(self._suite, values, len(self.suites))
        return np.concatenate([[by_suite.sum()], by_suite]).astype(np.int64)

    def strata(self, values: Floats) -> Strata:
        is_known = ~np.isnan(values)
        moments = Moments.of(self._suite[is_known], values[is_known], len(self.suites))
        used = np.flatnonzero(moments.n)
        rows = np.r_[np.zeros_like(used), used + 1]
        return Strata(rows, len(self.suites) + 1, moments[np.r_[used, used]])


def _test_drop(changes: RateDifferences, margin: float) -> tuple[Floats, Floats, int]:
    """Return p-values for a drop beyond the margin, plain and adjusted, and their number."""
    # Doubled, so that a drop is significant just when its 95% interval lies below the margin.
    p_value = np.minimum(2 * changes.p_below(-margin), 1)
    if np.count_nonzero(~np.isnan(changes.difference[1:])) > 1:
        return p_value, holm(p_value), int(np.count_nonzero(~np.isnan(p_value)))
    return p_value, p_value, 1  # the mean of one suite is that suite's test again
