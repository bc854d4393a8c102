"""Trials of whether slicing by language finds a planted weakness, and invents none.

Each returns the numbers of the languages that a command would name. The planted one is 0.
"""

from __future__ import annotations

import numpy as np

from scorehouse.simulation.scenario import Scenario
from scorehouse.simulation.suites import draw_run
from scorehouse.stats.comparisons import as_one_family
from scorehouse.stats.gate import Finding, GateRules, run_gate
from scorehouse.stats.paired import Items, Metrics, Paired


def gate_trial(scenario: Scenario, random: np.random.Generator) -> list[int]:
    whole, slices = _two_runs(scenario, random)
    _, *gated = run_gate([whole], GateRules(), slices=slices)
    return [language for language, tests in enumerate(gated) if Finding.REGRESSED in tests.finding]


def compare_trial(scenario: Scenario, random: np.random.Generator) -> list[int]:
    compared = [
        part.changes(
            *(side.with_errors_as(np.zeros(1)) for side in (part.old, part.new)), counts_errors=True
        ).against(0)
        for part in _two_runs(scenario, random)[1]
    ]
    _, verdicts = as_one_family(
        np.array([each.p_value[0] for each in compared]),
        np.array([each.difference[0] for each in compared]),
    )
    return [language for language, verdict in enumerate(verdicts) if verdict != "undecided"]


def _two_runs(scenario: Scenario, random: np.random.Generator) -> tuple[Paired, list[Paired]]:
    """Run the first and the last model on one fresh suite. Return it whole, and by language."""
    case, difficulty = np.arange(scenario.suite_size), random.normal(size=scenario.suite_size)
    one, count = np.ones(1, np.int64), scenario.languages
    whole = Paired(
        Metrics(one, one > 0, np.zeros(1), np.ones(1), one - 1),
        Items(0 * case, case, case),
        *(draw_run(scenario, random, model, difficulty) for model in (0, scenario.models - 1)),
    )
    return whole, [whole.of_items(case[language::count])[0] for language in range(count)]
