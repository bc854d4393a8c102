"""How often an unchanged system fails the gate: on suites of cases, and on five metrics."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np
from proof_grid import FALSE_ALARM_TARGET, PASS_RATES, SIZES, Results
from proof_metrics import SHARES, SKILLS
from proof_suites import LAYOUTS

from scorehouse.simulation import Scenario
from scorehouse.simulation.scores import METRICS, draw_difficulty, draw_values
from scorehouse.simulation.suites import draw_run
from scorehouse.stats.arrays import Floats, Integers
from scorehouse.stats.gate import GateRules, Outcome, outcome_of, run_gate
from scorehouse.stats.paired import Attempts, Items, Metrics, Paired

CLUSTER_SIZE = 4


def measure_gate(alarms: Results, trials: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    for size, (layout, (shares, attempts)), rate in product(SIZES, LAYOUTS.items(), PASS_RATES):
        suite = np.repeat(np.arange(len(shares)), [round(share * size) for share in shares])
        scenario = Scenario(models=2, skills=(0, -0.5), pass_rate=rate, attempts=attempts)
        failed = [_fails(_suites(scenario, random, suite)) for _ in range(trials // 10)]
        cell = f"{layout}, pass rate {rate}"
        alarms.add("gate: unchanged model fails", size, cell, failed, FALSE_ALARM_TARGET)

    layouts = {"five metrics": 1, "five metrics, clustered": CLUSTER_SIZE}
    for (layout, width), size, skill in product(layouts.items(), SIZES, SKILLS):
        scenario = Scenario(models=2, skills=(skill, skill))
        scenario = replace(scenario, suite_size=size * width, cluster_size=width)
        count = trials // (4 if size * width < 1000 else 10)
        failed = [_fails(_five_metrics(scenario, random)) for _ in range(count)]
        alarms.add(f"gate: {layout}", size, f"skill {skill}", failed, FALSE_ALARM_TARGET)


def _fails(paired: Paired) -> bool:
    return outcome_of(run_gate([paired], GateRules())) == Outcome.FAIL


def _suites(scenario: Scenario, random: np.random.Generator, suite: Integers) -> Paired:
    difficulty, case, count = random.normal(size=len(suite)), np.arange(len(suite)), suite[-1] + 1
    old, new = (draw_run(scenario, random, 0, difficulty) for _ in range(2))
    ones = np.ones(count, np.int64)
    metrics = Metrics(ones, ones > 0, np.zeros(count), np.ones(count), np.arange(count))
    return Paired(metrics, Items(suite, case, case), old, new)


def _five_metrics(scenario: Scenario, random: np.random.Generator) -> Paired:
    difficulty = draw_difficulty(scenario, random, 1)[0]
    old, new = (
        np.stack([draw_values(scenario, random, 0, name, difficulty) for name in METRICS])
        for _ in range(2)
    )
    direction = np.array([1 if each.direction == "higher" else -1 for each in METRICS.values()])
    is_share = np.isin(list(METRICS), SHARES)
    both = np.hstack([old, new])
    metrics = Metrics(
        direction,
        is_share,
        np.where(is_share, 0, both.min(1)),
        np.where(is_share, 1, both.max(1)),
        np.where(is_share & (direction > 0), 0, -1),
    )
    metric, item = (each.ravel() for each in np.indices(old.shape))

    def run(values: Floats) -> Attempts:
        ones = np.ones(values.size)
        return Attempts(
            ones, 0 * ones, values.ravel(), ones * np.isin(values.ravel(), (0, 1)), ones
        )

    return Paired(metrics, Items(metric, item, item // scenario.cluster_size), run(old), run(new))
