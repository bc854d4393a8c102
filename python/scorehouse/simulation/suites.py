"""Simulated suite runs. The models take turns, and a run puts one model through every suite."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from scorehouse.records.case import ERROR, PASS
from scorehouse.records.model import CASE
from scorehouse.simulation.scenario import Record, Scenario
from scorehouse.stats.arrays import Flags, Floats, quotient
from scorehouse.stats.paired import Attempts

FAILURES = ("wrong_answer", "schema_violation", "refusal")

_FAILURE_SHARES = (0.6, 0.3, 0.1)
_DIFFICULTY_SHARE = 0.6  # of the variance behind an outcome; the rest is the attempt's own luck


def draw_attempts(
    scenario: Scenario, random: np.random.Generator, model: int, difficulty: Floats
) -> tuple[Flags, Flags]:
    """Return which attempts pass and which end in errors, given standard normal difficulties."""
    shape = (*difficulty.shape, scenario.attempts)
    luck = random.normal(0, math.sqrt(1 - _DIFFICULTY_SHARE), shape)
    hurdle = math.sqrt(_DIFFICULTY_SHARE) * difficulty[..., None] + luck
    hurdle += scenario.weakness / 2 * scenario.is_weak(model, difficulty.shape[-1])[:, None]
    errors = random.random(shape) < scenario.error_rate
    return (hurdle < scenario.pass_probits[model]) & ~errors, errors


def draw_run(
    scenario: Scenario, random: np.random.Generator, model: int, difficulty: Floats
) -> Attempts:
    """Return one run's attempts at cases of these difficulties, as the gate reads them."""
    passes, errors = (each.sum(1) for each in draw_attempts(scenario, random, model, difficulty))
    made = np.full(len(difficulty), float(scenario.attempts))
    ran = made - errors
    return Attempts(made, made - ran, quotient(passes, ran), ran, np.ones(len(difficulty)))


def run_id(scenario: Scenario, number: int) -> str:
    return f"{scenario.id_prefix}-run{number:04d}"


def case_records(scenario: Scenario) -> Iterator[Record]:
    """Return exactly `scenario.cases` records, so the last run may stop short."""
    return islice(_whole_runs(scenario), scenario.cases)


def _whole_runs(scenario: Scenario) -> Iterator[Record]:
    difficulty = scenario.random("difficulty").normal(size=(scenario.suites, scenario.suite_size))
    run_size = difficulty.size * scenario.attempts
    first, count = (math.ceil(size / run_size) for size in (scenario.first_id, scenario.cases))
    names = scenario.model_names
    tags = [{"tags": {"language": name}} for name in scenario.language_names] or [{}]
    for index, time in enumerate(scenario.times((np.arange(count) + 0.5) / count)):
        number = first + index
        random, model = scenario.random(CASE, number), number % scenario.models
        passes, errors = draw_attempts(scenario, random, model, difficulty)
        failures = random.choice(FAILURES, passes.shape, p=_FAILURE_SHARES)
        outcomes = np.where(passes, PASS, np.where(errors, ERROR, failures)).ravel().tolist()
        keys = product(scenario.suite_names, range(scenario.suite_size), range(scenario.attempts))
        usage = scenario.usage(random, np.full(run_size, model))
        for (suite, case, attempt), outcome, spent in zip(keys, outcomes, usage, strict=True):
            yield {
                "kind": CASE,
                "simulated": True,
                "run_id": run_id(scenario, number),
                "model_id": names[model],
                "suite_id": suite,
                "case_id": f"c{case:04d}",
                "attempt": attempt + 1,
                "timestamp_utc": time,
                "classification": {"primary": outcome},
                **spent,
                **tags[case % len(tags)],
            }
