"""The intervals of `pass_at_k`, and how often `case_health` calls a case inverted."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np
from proof_grid import COVERAGE_TARGET, FALSE_ALARM_TARGET, PASS_RATES, SIZES, Results, covers
from scipy import stats

from scorehouse.policy import load_policy
from scorehouse.simulation.inversions import Suites, draw_suites, measured
from scorehouse.stats import inversions
from scorehouse.stats.intervals import pass_rate_interval
from scorehouse.stats.moments import Moments
from scorehouse.stats.repeats import pass_chances
from scorehouse.stats.strata import Strata

SYSTEMS = (5, 10, 20, 40)
CASES = (20, 100, 500)
VALUES = {"pass or fail": False, "graded": True}
SOUND = {
    "equal systems": Suites(skill_spread=0),
    "unequal systems": Suites(),
    "a fifth of the cases unrelated to skill": Suites(unrelated_share=0.2),
    "one system that only guesses": Suites(skill_spread=0.2, has_guesser=True),
}
BLOCK = 50  # trials drawn at a time
ATTEMPTS_AND_K = ((4, 2), (4, 4), (10, 5), (20, 5), (100, 10))
LIKENESS = {"unlike cases": 1, "like cases": 5}  # the sum of the beta distribution's parameters


def measure_repeats(coverage: Results, trials: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    grid = product(SIZES, ATTEMPTS_AND_K, PASS_RATES, LIKENESS.items())
    for size, (n, k), rate, (cases, likeness) in grid:
        shares = stats.betabinom.pmf(range(n + 1), n, rate * likeness, (1 - rate) * likeness)
        counts = random.multinomial(size, shares / shares.sum(), trials)  # of cases, by passes
        by_passes = np.array([pass_chances(n, passes, k) for passes in range(n + 1)])[..., -1]
        for figure, chance in zip(("pass_at_k", "pass_all_k"), by_passes.T, strict=True):
            sums = (counts @ chance**power for power in range(3))
            moments = replace(Moments(*sums), end_share=counts @ np.isin(chance, (0, 1)) / size)
            found = pass_rate_interval(Strata(np.arange(trials), trials, moments))
            covered = covers(found.ci_low, found.ci_high, shares @ chance)
            cell = f"k = {k} of {n}, pass rate {rate}, {cases}"
            coverage.add(f"`{figure}`", size, cell, covered, COVERAGE_TARGET)


def measure_inversions(alarms: Results, power: Results, trials: int, seed: int) -> None:
    random, rule = np.random.default_rng(seed), load_policy().parameters
    rate, suspect_p = float(rule.inverted_false_alarm_rate), float(rule.inverted_suspect_p)

    def drawn(
        suites: Suites, systems: int, cases: int, is_graded: bool, count: int
    ) -> list[inversions.Cases]:
        return [
            suite
            for _ in range(count // BLOCK)
            for suite in measured(draw_suites(suites, random, (BLOCK, cases, systems), is_graded))
        ]

    for systems, (values, is_graded) in product(SYSTEMS, VALUES.items()):
        column = f"{systems} systems"
        for (name, suites), cases in product(SOUND.items(), CASES):
            count = trials // (2 if systems * cases <= 2000 else 5)
            sound = drawn(suites, systems, cases, is_graded, count)
            found = [bool(inversions.inverted(suite, rate, suspect_p).any()) for suite in sound]
            alarms.add(name, column, f"{values}, {cases} cases", found, FALSE_ALARM_TARGET)

        planted = drawn(Suites(has_wrong_key=True), systems, 100, is_graded, trials // 4)
        found = [bool(inversions.inverted(suite, rate, suspect_p)[0]) for suite in planted]
        power.add(values, column, "", found, None)
        plain = [bool(inversions.p_values(suite)[0] < rate / 100) for suite in planted]
        power.add(f"for contrast: {values}, by plain Bonferroni", column, "", plain, None)
