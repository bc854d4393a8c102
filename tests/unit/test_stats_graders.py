"""Corrected scores and agreement, against plain formulas, statsmodels and published figures."""

import csv
import statistics
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.inter_rater import cohens_kappa

from scorehouse.stats.agreement import agreement, correlation, interval_alpha, true_rates
from scorehouse.stats.corrections import (
    FEW_CLUSTERS,
    Labelled,
    Scale,
    bias,
    corrected_difference,
    corrected_score,
)
from scorehouse.stats.intervals import NO_VARIATION
from support.corpus import METRIC_CORPUS, needs_metric_corpus
from support.naive_graders import naive_corrected

KINDS = {
    "verdicts": lambda x: (x > -0.5) * 1.0,
    "grades": lambda x: np.clip(np.round(3 + x), 1, 5),
    "amounts": np.exp,
}


def sample(seed, kind="grades", labels=25, count=80, cluster_size=1):
    dice = np.random.default_rng(seed)
    felt = dice.normal(size=count)
    grade, label = KINDS[kind](felt + 0.3 + dice.normal(size=count) / 2), KINDS[kind](felt)
    label[dice.permutation(count) >= labels] = np.nan
    return Labelled(grade, label, np.arange(count) // cluster_size)


def changed(items, rows=slice(None), value=lambda values: values):
    return Labelled(value(items.grade[rows]), value(items.label[rows]), items.draw[rows])


def figures(a, b):
    pairs = changed(a, ~np.isnan(a.label))
    found = [corrected_score(a, Scale()), corrected_difference(a, b, Scale()), bias(pairs, Scale())]
    return np.array([[e.estimate, e.ci_low, e.ci_high] for e in (*found, correlation(pairs))])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("labels", [10, 79, 80])
def test_the_estimate_is_the_formula_whatever_the_clusters(kind, labels):
    for seed in range(5):
        items = sample(seed, kind, labels, cluster_size=1 + seed)
        found = corrected_score(items, Scale())
        assert found.estimate == pytest.approx(naive_corrected(items.grade, items.label))
        assert found.ci_low < found.estimate < found.ci_high


def test_a_grader_that_is_constant_or_contrary_gets_no_weight():
    items = sample(0)
    for grade in (np.full(80, 0.1), -items.grade):
        found = corrected_score(Labelled(grade, items.label, items.draw), Scale())
        assert found.estimate == pytest.approx(np.nanmean(items.label))


def test_with_every_item_labelled_the_limits_are_students():
    items = sample(1, "amounts", labels=80)
    expected = stats.t.interval(0.95, 78, items.label.mean(), stats.sem(items.label))
    found = corrected_score(items, Scale())
    assert (found.ci_low, found.ci_high) == pytest.approx(expected, rel=1e-3)
    gaps = items.grade - items.label
    expected = stats.t.interval(0.95, 79, gaps.mean(), stats.sem(gaps))
    found = bias(items, Scale())
    assert (found.ci_low, found.ci_high) == pytest.approx(expected, rel=1e-2)


@pytest.mark.parametrize("kind", KINDS)
def test_order_copies_sign_and_size_change_nothing(kind):
    for seed in range(4):
        both = [sample(seed + n, kind, cluster_size=1 + seed) for n in (0, 10)]
        found = figures(*both)
        shuffled = np.random.default_rng(seed).permutation(80)
        assert np.array_equal(figures(*(changed(each, shuffled) for each in both)), found)

        twice = figures(*(changed(each, np.tile(np.arange(80), 2)) for each in both))
        assert twice[:, 1:] == pytest.approx(found[:, 1:])

        negated = figures(*(changed(each, value=np.negative) for each in both))
        assert -negated[:3, [0, 2, 1]] == pytest.approx(found[:3])
        assert negated[3] == pytest.approx(found[3])

        for size in (1e-300, 1e300):
            scaled = figures(*(changed(each, value=lambda v, s=size: v * s) for each in both))
            assert scaled / [[size], [size], [size], [1]] == pytest.approx(found)
        far = figures(*(changed(each, value=lambda v: v + 1e9) for each in both))
        assert far - [[1e9], [0], [0], [0]] == pytest.approx(found, abs=1e-4)


def test_pairing_narrows_a_difference_and_leaves_it_the_difference_of_the_scores():
    a = sample(3, "amounts", labels=40)
    noise = np.random.default_rng(0).normal(size=80) / 10
    b = Labelled(a.grade + noise, a.label + noise - 0.2, a.draw)
    paired = corrected_difference(a, b, Scale())
    apart = corrected_difference(a, Labelled(b.grade, b.label, b.draw + 80), Scale())
    gap = naive_corrected(a.grade, a.label) - naive_corrected(b.grade, b.label)
    assert paired.estimate == apart.estimate == pytest.approx(gap)
    assert paired.ci_low > 0 > apart.ci_low and paired.p_value < 0.05 < apart.p_value


def test_a_score_and_its_limits_keep_to_the_scale():
    label = np.r_[1, np.full(9, 5.0), np.full(90, np.nan)]
    items = Labelled(np.r_[1, np.full(9, 3.0), np.full(90, 5.0)], label, np.arange(100))
    assert naive_corrected(items.grade, label) > 5
    found = corrected_score(items, Scale(1, 5))
    assert found.ci_low < 4.8 and found.estimate == found.ci_high == 5
    # People who grade from 1 to 5 are not held to the grader's 0 to 1.
    shares = Labelled(items.grade / 5, label, items.draw)
    assert corrected_score(shares, Scale(shares_from=0)).estimate > 4


def test_labels_that_never_vary_prove_little():
    ones = Labelled(np.ones(40), np.r_[np.ones(20), np.full(20, np.nan)], np.arange(40))
    found = corrected_score(ones, Scale(shares_from=0))
    assert 0.8 < found.ci_low < 0.9 and found.estimate == found.ci_high == 1
    assert corrected_score(ones, Scale(-1e308, 1e308)).estimate == 1
    assert corrected_score(ones, Scale()).note == NO_VARIATION
    assert corrected_score(sample(0, cluster_size=40), Scale()).note == FEW_CLUSTERS
    same = np.tile([0.0, 1.0], 5)
    found = correlation(Labelled(same, same, np.arange(10)))
    assert found.estimate == 1 and found.ci_low < 0.5


@pytest.mark.parametrize("kind", ["verdicts", "grades"])
def test_kappa_is_statsmodels(kind):
    for seed in range(5):
        items = sample(seed, kind, labels=80)
        table = np.histogram2d(items.grade, items.label, np.arange(7) - 0.5)[0]
        found = agreement(items.grade, items.label, 10)
        assert found.kappa == pytest.approx(cohens_kappa(table).kappa)
        assert found.agreement == np.trace(table) / 80
        pearson = statistics.correlation(items.grade, items.label)
        assert correlation(items).estimate == pytest.approx(pearson)


def test_agreement_needs_few_values_and_rates_need_verdicts():
    eleven = np.arange(11.0)
    assert np.isnan(agreement(eleven, eleven % 2, 10).kappa)
    assert agreement(eleven[:10], eleven[:10], 10).kappa == 1
    assert agreement(np.array([0.1 + 0.2, 1]), np.array([0.3, 1]), 10).agreement == 1
    grade, passed = np.array([1.0, 1, 0, 0, 1]), np.array([1, 1, 1, 0, 0.5])
    assert true_rates(grade, passed) == pytest.approx((2.5 / 3.5, 1 / 1.5))
    assert np.isnan(true_rates(grade * 2, passed)).all()


def test_alpha_is_the_ratio_of_disagreements_among_values_that_have_a_partner():
    units = [[1, 2], [3, 3, 4], [5], [2, 2, 1, 5]]
    paired = [unit for unit in units if unit[1:]]
    every = [value for unit in paired for value in unit]

    def apart(values):
        return sum((a - b) ** 2 for a, b in combinations(values, 2)) / (len(values) - 1)

    unit = np.repeat(range(4), list(map(len, units)))
    expected = 1 - sum(map(apart, paired)) / apart(every)
    assert interval_alpha(unit, np.concatenate(units) * 1.0) == pytest.approx(expected)
    assert np.isnan(interval_alpha(np.arange(3), np.arange(3.0)))


@needs_metric_corpus
def test_alpha_among_hannas_crowd_workers_is_as_published():
    """Their ratings were collected by Chhun, Colombo, Suchanek and Clavel."""
    with (METRIC_CORPUS / "hanna" / "ratings.csv").open() as file:
        labels = [row for row in csv.DictReader(file) if row["grader_kind"] == "human"]
    published = {"relevance": 0.137547, "coherence": -0.054720, "complexity": 0.277917}
    for metric, alpha in published.items():
        own = [row for row in labels if row["metric"] == metric]
        unit = np.array([f"{row['system']}/{row['item_id']}" for row in own])
        found = interval_alpha(unit, np.array([float(row["value"]) for row in own]))
        assert found == pytest.approx(alpha, abs=1e-6)
