"""Corrected scores and differences, on simulated graders and people whose means are known."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np
from proof_grid import COVERAGE_TARGET, FALSE_ALARM_TARGET, Results
from scipy import special

from scorehouse.stats.arrays import Floats
from scorehouse.stats.corrections import (
    Estimate,
    Labelled,
    Scale,
    bias,
    corrected_difference,
    corrected_score,
)
from scorehouse.stats.intervals import Z

LABELS = (20, 50, 100)
ITEMS = 300
LARGEST_CLUSTER = 6
FAITHFULNESS = (0.5, 0.95)  # the correlation of a grader's impression with people's
LENIENCY = 0.3  # what the grader adds to its impression of the first system, and of no other


@dataclass(frozen=True)
class Metric:
    """An impression is standard normal about the system's level, and each cut passed is a point."""

    cuts: tuple[float, ...]
    levels: tuple[float, ...]
    scale: Scale

    def values(self, impressions: Floats) -> Floats:
        return np.searchsorted(self.cuts, impressions) + self.scale.lowest

    def mean(self, level: float) -> float:
        return self.scale.lowest + float(special.ndtr(level - np.array(self.cuts)).sum())


GRADES = Metric((-1.5, -0.5, 0.5, 1.5), (-0.5, 0.5, 1.5), Scale(1, 5))
VERDICTS = Metric((0.0,), tuple(special.ndtri((0.5, 0.75, 0.9))), Scale(0, 1))
SHAPES = {
    "1-to-5 grades": [(GRADES, False)],
    "pass or fail": [(VERDICTS, False)],
    "clustered": [(GRADES, True), (VERDICTS, True)],
}


def measure_graders(trials: int, seed: int) -> tuple[Results, Results]:
    coverage = Results("Coverage of people's mean, by the number of labels")
    alarms = Results("Equal systems told apart when the grader favours one", worst="highest")
    random = np.random.default_rng(seed)
    for (shape, kinds), labels in product(SHAPES.items(), LABELS):
        for (metric, is_clustered), faithfulness in product(kinds, FAITHFULNESS):
            for level in metric.levels:
                found = defaultdict(list)
                for trial in range(trials // 5 // len(kinds)):
                    systems = _systems(random, metric, level, faithfulness, is_clustered)
                    a, b = _labelled(random, systems, labels, is_paired=trial % 2 == 0)
                    for figure, holds in _judged(a, b, metric, level).items():
                        found[figure].append(holds)
                cell = f"mean {metric.mean(level):.2f}, faithfulness {faithfulness}"
                for (figure, target, is_alarm), held in found.items():
                    table = alarms if is_alarm else coverage
                    table.add(f"{shape}: {figure}", labels, cell, held, target)
    return coverage, alarms


def _systems(
    random: np.random.Generator, metric: Metric, level: float, faith: float, is_clustered: bool
) -> list[Labelled]:
    """Two equal systems on the same items. A cluster shares half of each source of variation."""
    draw = np.arange(ITEMS)
    if is_clustered:
        draw = np.repeat(draw, random.integers(1, LARGEST_CLUSTER + 1, ITEMS))[:ITEMS]
    noise = (random.normal(size=(5, ITEMS)) + random.normal(size=(5, ITEMS))[:, draw]) / 2**0.5
    people = (noise[0] + noise[1:3]) / 2**0.5
    grader = faith * people + (1 - faith**2) ** 0.5 * noise[3:] + [[LENIENCY], [0]]
    return [
        Labelled(metric.values(level + seen), metric.values(level + felt), draw)
        for seen, felt in zip(grader, people, strict=True)
    ]


def _labelled(
    random: np.random.Generator, systems: list[Labelled], count: int, is_paired: bool
) -> list[Labelled]:
    """Keep the labels of items drawn at random: the same for both systems, or each its own."""
    first = random.permutation(ITEMS) < count
    kept = (first, first if is_paired else random.permutation(first))
    return [
        Labelled(each.grade, np.where(is_kept, each.label, np.nan), each.draw)
        for each, is_kept in zip(systems, kept, strict=True)
    ]


def _judged(
    a: Labelled, b: Labelled, metric: Metric, level: float
) -> dict[tuple[str, tuple[float, float] | None, bool], bool]:
    """Return each outcome, by its name, its target and whether it is an alarm."""
    truth, has_label = metric.mean(level), ~np.isnan(a.label)
    pairs = Labelled(a.grade[has_label], a.label[has_label], a.draw[has_label])
    score, gap = corrected_score(a, metric.scale), corrected_difference(a, b, metric.scale)
    target = COVERAGE_TARGET if has_label.sum() >= LABELS[-1] else (COVERAGE_TARGET[0], 1.0)
    true_bias = metric.mean(level + LENIENCY) - truth
    return {
        ("`corrected_score`", target, False): _holds(score, truth),
        ("textbook PPI++", None, False): _holds(_textbook(a), truth),
        ("the grader alone", None, False): _holds(_plain(a.grade), truth),
        ("`bias`", target, False): _holds(bias(pairs, metric.scale), true_bias),
        ("corrected difference", FALSE_ALARM_TARGET, True): gap.ci_low > 0 or gap.ci_high < 0,
        ("the grader alone", None, True): not _holds(_plain(a.grade - b.grade), 0),
    }


def _holds(found: Estimate, truth: float) -> bool:
    return found.ci_low <= truth <= found.ci_high


def _plain(values: Floats) -> Estimate:
    return _normal(values.mean(), values.var() / len(values))


def _textbook(items: Labelled) -> Estimate:
    """The same estimate with normal limits, plain variances and no thought of clusters."""
    has_label = ~np.isnan(items.label)
    label, grade, others = items.label[has_label], items.grade[has_label], items.grade[~has_label]
    covariance = np.mean(label * grade) - label.mean() * grade.mean()
    spread = (1 + len(label) / len(others)) * items.grade.var(ddof=1)
    weight = min(max(covariance / spread, 0), 1) if spread else 0
    rest = label - weight * grade
    variance = weight**2 * others.var() / len(others) + rest.var() / len(rest)
    return _normal(weight * others.mean() + rest.mean(), variance)


def _normal(estimate: float, variance: float) -> Estimate:
    return Estimate(estimate, estimate - Z * variance**0.5, estimate + Z * variance**0.5)
