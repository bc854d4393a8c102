"""Suites whose cases vary in difficulty and discrimination, to try the test for inverted cases."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from scorehouse.stats.arrays import Floats, quotient
from scorehouse.stats.inversions import Cases


@dataclass(frozen=True)
class Suites:
    skill_spread: float = 1.0  # the standard deviation of the systems' skills, in logits
    unrelated_share: float = 0.0
    has_guesser: bool = False  # the first system knows nothing, and any guess has one chance in 4
    has_wrong_key: bool = False  # the first case rewards the wrong answer


def draw_suites(
    suites: Suites, random: np.random.Generator, shape: tuple[int, int, int], is_graded: bool
) -> Floats:
    """Return values by trial, case and system: passes and failures, or grades from 1 to 5."""
    trials, cases, systems = shape
    skill = random.normal(0, suites.skill_spread, (trials, 1, systems))
    ease = random.normal(0, 1.2, (trials, cases, 1))
    slope = random.lognormal(0.2, 0.5, ease.shape)
    slope *= random.random(ease.shape) >= suites.unrelated_share
    if suites.has_guesser:
        skill[..., 0] = -10
    if suites.has_wrong_key:  # on a telling case of middling difficulty
        slope[:, 0], ease[:, 0] = -1.7, ease[:, 0] / 2
    merit = ease + slope * skill
    if is_graded:
        return np.clip(np.rint(3 + 0.7 * random.normal(merit, 1.2)), 1, 5)
    guess = 0.25 * suites.has_guesser
    passed: Floats = 1.0 * (random.random(shape) < guess + (1 - guess) * special.expit(merit))
    return passed


def measured(values: Floats) -> list[Cases]:
    """Return each trial's cases as `int_case_fits` measures them, where all ran every case."""
    ranks = stats.rankdata(values.sum(1, keepdims=True) - values, axis=2)
    x, y = (side - side.mean(2, keepdims=True) for side in (values, ranks))
    correlation = quotient((x * y).sum(2), np.sqrt((x * x).sum(2) * (y * y).sum(2)))
    ends = [(values == end(values, 2, keepdims=True)).sum(2) for end in (np.min, np.max)]
    counts = np.full(correlation.shape, values.shape[2])
    return [Cases(*trial) for trial in zip(counts, correlation, *ends, strict=True)]
