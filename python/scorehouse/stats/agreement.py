"""How well a grader agrees with people, and people with each other."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scorehouse.stats.arrays import Floats, Integers, ordered_sum_by
from scorehouse.stats.corrections import (
    Estimate,
    Frame,
    Labelled,
    corner_items,
    effective_count,
    mean_of,
    scatter,
)
from scorehouse.stats.intervals import ALPHA
from scorehouse.stats.moments import NEGLIGIBLE

_PLACES = 9


@dataclass(frozen=True)
class Agreement:
    agreement: float = math.nan
    kappa: float = math.nan


def correlation(pairs: Labelled) -> Estimate:
    """Return Pearson's correlation, with limits on Fisher's scale that respect the draws.

    The limits are padded as a corrected score's are, so a few labels with no slip prove little.
    """
    label, grade = (Frame.around(each).into(each) for each in (pairs.label, pairs.grade))
    if min(np.ptp(label), np.ptp(grade)) <= NEGLIGIBLE:
        return Estimate(math.nan)
    estimate = _pearson(label, grade, np.ones(len(label)))[0]
    draws = effective_count(pairs.draw)
    if draws <= 3 + NEGLIGIBLE:
        return Estimate(estimate)
    corners, added = corner_items(label, grade, np.full(2, np.nan))
    weight = np.r_[np.full(len(label), draws / len(label)), np.full(4, added)]
    centre, pull = _pearson(np.r_[label, corners[0]], np.r_[grade, corners[1]], weight)
    variance = scatter((weight * pull)[:-4], pairs.draw) + added * math.fsum(pull[-4:] ** 2)
    error = math.sqrt(variance * draws / (draws - 3)) / (draws + 4 * added)
    reach = (
        float(special.stdtrit(draws - 2, 1 - ALPHA / 2)) * error / max(1 - centre**2, NEGLIGIBLE)
    )
    middle = math.atanh(min(max(centre, NEGLIGIBLE - 1), 1 - NEGLIGIBLE))
    low, high = math.tanh(middle - reach), math.tanh(middle + reach)
    return Estimate(estimate, min(low, estimate), max(high, estimate))


def _pearson(x: Floats, y: Floats, weight: Floats) -> tuple[float, Floats]:
    """Return the weighted correlation, and each pair's influence on it."""

    def mean(values: Floats) -> float:
        return mean_of(weight * values) / mean_of(weight)

    x, y = x - mean(x), y - mean(y)
    x, y = x / math.sqrt(mean(x * x)), y / math.sqrt(mean(y * y))
    found = min(max(mean(x * y), -1), 1)
    return found, x * y - found * (x * x + y * y) / 2


def agreement(grade: Floats, label: Floats, most_values: int) -> Agreement:
    """Return the share of equal values and Cohen's kappa, if neither side uses more values."""
    both = np.round(Frame.around(grade, label).into(np.r_[grade, label]), _PLACES)
    values, codes = np.unique(both, return_inverse=True)
    sides = codes.reshape(2, -1)
    of_grader, of_people = (np.bincount(side, minlength=len(values)) for side in sides)
    if max(np.count_nonzero(of_grader), np.count_nonzero(of_people)) > most_values:
        return Agreement()
    n, equal, by_chance = len(grade), int(np.sum(sides[0] == sides[1])), int(of_grader @ of_people)
    kappa = (n * equal - by_chance) / (n * n - by_chance) if n * n > by_chance else math.nan
    return Agreement(equal / n, kappa)


def true_rates(grade: Floats, passed: Floats) -> tuple[float, float]:
    """Return the grader's true positive and true negative rates, if it gives only 0 and 1.

    `passed` is the share of the people who gave 1, so an attempt that divides them is part of each.
    """
    if not np.isin(grade, (0, 1)).all():
        return math.nan, math.nan
    positive, negative = (
        mean_of(said * truth) / mean_of(truth) if truth.any() else math.nan
        for said, truth in ((grade, passed), (1 - grade, 1 - passed))
    )
    return positive, negative


def interval_alpha(unit: Integers, values: Floats) -> float:
    """Return Krippendorff's interval alpha, over the units that have two values or more."""
    _, number, sizes = np.unique(unit, return_inverse=True, return_counts=True)
    is_paired = sizes[number] > 1
    if not is_paired.any() or values[is_paired].min() == values[is_paired].max():
        return math.nan
    number, values = number[is_paired], Frame.around(values[is_paired]).into(values[is_paired])
    size = sizes[number]
    within = values - ordered_sum_by(number, values, len(sizes))[number] / size
    observed = mean_of(within**2 * size / (size - 1))
    expected = mean_of((values - mean_of(values)) ** 2) * len(values) / (len(values) - 1)
    return 1 - observed / expected


def means_by(group: Integers, values: Floats) -> Floats:
    """Return the mean of each group, in the order of their numbers, for values of any size."""
    _, number, sizes = np.unique(group, return_inverse=True, return_counts=True)
    shrink = 2.0**32 if np.abs(values).max() > 1 else 1.0
    return ordered_sum_by(number, values / shrink, len(sizes)) / sizes * shrink
