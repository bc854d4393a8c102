"""What people would have scored, from a grader's scores and a few labels: PPI++.

Every sum is exact or taken in a fixed order, in a frame that fits values of any size.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from scorehouse.stats.arrays import Floats, Integers, ordered_sum_by
from scorehouse.stats.differences import holm
from scorehouse.stats.intervals import ALPHA, NO_VARIATION
from scorehouse.stats.moments import NEGLIGIBLE

FEW_CLUSTERS = "the labels lie in too few clusters to give an interval"
_ADDED_TO_A_CORNER = 0.5
_FINEST = 2.0**-20  # a finer unit would make variation of the rounding in a mean
_FARTHEST = 1e100
_NO_VARIANCE = 1e-26


@dataclass(frozen=True)
class Labelled:
    """A grader's value for each item, and people's, which is NaN where they gave none.

    Items with the same `draw` are one draw of evidence: a cluster, or one question.
    """

    grade: Floats
    label: Floats
    draw: Integers


@dataclass(frozen=True)
class Scale:
    """What a metric's policy declares, NaN where nothing. Shares lie from `shares_from` up by 1."""

    lowest: float = math.nan
    highest: float = math.nan
    shares_from: float = math.nan

    def of(self, labels: Floats) -> tuple[float, float]:
        """Return the limits of people's values, who need not give shares as the grader does."""
        start = self.shares_from if np.all(abs(labels - self.shares_from - 0.5) <= 0.5) else np.nan
        return float(np.fmax(self.lowest, start)), float(np.fmin(self.highest, start + 1))


@dataclass(frozen=True)
class Estimate:
    """`p_value` is the two-sided test against 0, for a difference."""

    estimate: float
    ci_low: float = math.nan
    ci_high: float = math.nan
    p_value: float = math.nan
    note: str | None = None


@dataclass(frozen=True)
class Frame:
    """Measures values from the middle of their range, in a power of two."""

    origin: float
    unit: float

    @classmethod
    def around(cls, *values: Floats) -> Frame:
        every = np.concatenate(values)
        low, high = float(np.nanmin(every)) / 2, float(np.nanmax(every)) / 2
        reach = max(high - low, abs(low + high) * _FINEST)
        return cls(low + high, math.ldexp(0.5, math.frexp(reach)[1]))

    def into(self, values: Floats) -> Floats:
        """The ends of a scale can lie too far off to square, and are then brought nearer."""
        with np.errstate(over="ignore"):
            return np.clip((values - self.origin) / self.unit, -_FARTHEST, _FARTHEST)


@dataclass(frozen=True)
class _Mean:
    """An estimate in some frame, with each item's pull on it and what padding adds."""

    estimate: float
    centre: float
    pull: Floats
    padding: float
    draws: float


def corrected_score(items: Labelled, scale: Scale) -> Estimate:
    """Return people's mean over all the items, held to the scale. It needs a label."""
    frame = Frame.around(items.grade, items.label)
    mean = _corrected(items, frame, scale)
    lowest, highest = scale.of(items.label[~np.isnan(items.label)])
    estimate, centre = (frame.origin + frame.unit * each for each in (mean.estimate, mean.centre))
    error = frame.unit * math.sqrt(scatter(mean.pull, items.draw) + mean.padding)
    found = _limits(estimate, centre, error, mean.draws - 2)
    low, high = found.ci_low, found.ci_high
    return Estimate(
        estimate,
        lowest if low < lowest else low,
        highest if high > highest else high,
        note=found.note,
    )


def corrected_difference(a: Labelled, b: Labelled, scale: Scale) -> Estimate:
    """Return a's corrected score less b's. They are paired in each draw that both have."""
    frame = Frame.around(a.grade, a.label, b.grade, b.label)
    of_a, of_b = _corrected(a, frame, scale), _corrected(b, frame, scale)
    variance = scatter(np.r_[of_a.pull, -of_b.pull], np.r_[a.draw, b.draw])
    return _limits(
        frame.unit * (of_a.estimate - of_b.estimate),
        frame.unit * (of_a.centre - of_b.centre),
        frame.unit * math.sqrt(variance + of_a.padding + of_b.padding),
        min(of_a.draws, of_b.draws) - 2,
    )


def bias(items: Labelled, scale: Scale) -> Estimate:
    """Return the mean of the grader's values less people's. Every item needs a label."""
    frame = Frame.around(items.grade, items.label)
    label, grade = frame.into(items.label), frame.into(items.grade)
    gaps, draws = grade - label, effective_count(items.draw)
    mean = mean_of(gaps)
    pull = (gaps - mean) / len(gaps) * _small_sample(items.draw)
    fallback = frame.into(np.array(scale.of(items.label)))
    corners, added = corner_items(label, grade, fallback)
    _, padding = _padded(corners[1] - corners[0] - mean, added, draws)
    error = frame.unit * math.sqrt(scatter(pull, items.draw) + padding)
    return _limits(frame.unit * mean, frame.unit * mean, error, draws - 1)


def most_misjudged(
    items: Labelled, system: Integers, scale: Scale, fewest: int
) -> tuple[int | None, Estimate]:
    """Return the system with the largest bias, of those whose own shows after Holm's correction.

    A grader that favours one system and slights another has no bias over all.
    """
    numbers, counts = np.unique(system, return_counts=True)
    biases = {
        number: bias(Labelled(*(each[system == number] for each in vars(items).values())), scale)
        for number in numbers[counts >= fewest].tolist()
    }
    adjusted = holm(np.array([each.p_value for each in biases.values()]))
    shown = [each for each, p in zip(biases.items(), adjusted, strict=True) if p < ALPHA]
    return max(shown, key=lambda each: abs(each[1].estimate), default=(None, Estimate(math.nan)))


def _corrected(items: Labelled, frame: Frame, scale: Scale) -> _Mean:
    has_label = ~np.isnan(items.label)
    grades, label = frame.into(items.grade), frame.into(items.label[has_label])
    grade, others = grades[has_label], grades[~has_label]
    spread = grades - mean_of(grades)
    covariance = mean_of((label - mean_of(label)) * (grade - mean_of(grade)))
    variance = mean_of(spread**2) if np.ptp(grades) > NEGLIGIBLE else math.inf
    slope = covariance / variance * len(others) / len(grades)
    # Var divides by one less than the count. For the interval that is the count of draws, so that
    # writing a cluster's items twice leaves it as it was.
    weight, steady = (
        min(max(slope * (count - 1) / count, 0), 1)
        for count in (len(grades), effective_count(items.draw))
    )
    limits = frame.into(np.array(scale.of(items.label[has_label])))
    shift = mean_of(others) - mean_of(grade) if len(others) else 0.0
    residuals, draw = label - steady * grade, items.draw[has_label]
    pull = steady * spread / max(len(others), 1)
    pull[has_label] = (residuals - mean_of(residuals)) / len(label) * _small_sample(draw)
    fallback = np.where(np.isnan(limits), [grades.min(), grades.max()], limits)
    corners, added = corner_items(label, grade, fallback)
    draws = effective_count(draw)
    nudge, padding = _padded(corners[0] - steady * corners[1] - mean_of(residuals), added, draws)
    estimate, centre = (
        float(np.fmin(np.fmax(mean_of(label) + each, limits[0]), limits[1]))
        for each in (weight * shift, steady * shift + nudge)
    )
    return _Mean(estimate, centre, pull, padding, draws)


def corner_items(label: Floats, grade: Floats, fallback: Floats) -> tuple[Floats, float]:
    """Return the labels and grades of four items to add, and how much of an item each is.

    For pass or fail they are half an item in each cell. The fewer labels lie at the two ends of
    their range, the less is added. `fallback` is the range of values that never vary.
    """
    ends = []
    for values in (label, grade):
        own = np.array([values.min(), values.max()])
        ends.append(
            own if np.ptp(own) > NEGLIGIBLE else np.where(np.isnan(fallback), own, fallback)
        )
    at_an_end = np.minimum(label - label.min(), label.max() - label) <= NEGLIGIBLE
    corners = np.array([np.repeat(ends[0], 2), np.tile(ends[1], 2)])
    return corners, _ADDED_TO_A_CORNER * float(at_an_end.mean()) ** 2


def _padded(deviations: Floats, added: float, draws: float) -> tuple[float, float]:
    """Return how far the added items move a mean, and what they add to its variance."""
    size = draws + 4 * added
    return added * math.fsum(deviations) / size, added * math.fsum(deviations**2) / size**2


def _small_sample(draw: Integers) -> float:
    count = len(np.unique(draw))
    return math.sqrt(count / max(count - 1, 1))


def _limits(estimate: float, centre: float, error: float, freedom: float) -> Estimate:
    if freedom < 1 - NEGLIGIBLE:
        return Estimate(estimate, note=FEW_CLUSTERS)
    if not error > 0:
        return Estimate(estimate, note=NO_VARIATION)
    reach = float(special.stdtrit(freedom, 1 - ALPHA / 2)) * error
    p_value = 2 * float(special.stdtr(freedom, -abs(centre) / error))
    return Estimate(estimate, min(centre - reach, estimate), max(centre + reach, estimate), p_value)


def mean_of(values: Floats) -> float:
    return math.fsum(values.tolist()) / len(values)


def effective_count(draw: Integers) -> float:
    """Return Kish's number of equal draws that these are worth."""
    sizes = np.unique(draw, return_counts=True)[1]
    return len(draw) ** 2 / int(sizes @ sizes)


def scatter(pull: Floats, draw: Integers) -> float:
    """Return the variance of an estimate, from each item's pull on it. Rounding alone gives 0."""
    draws, number = np.unique(draw, return_inverse=True)
    variance = math.fsum((ordered_sum_by(number, pull, len(draws)) ** 2).tolist())
    return variance if variance > _NO_VARIANCE else 0.0
