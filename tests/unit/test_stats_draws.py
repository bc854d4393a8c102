"""Clusters as draws, graded shares, and comparison groups."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from scipy.sparse import coo_array, csgraph

from scorehouse.stats.graphs import linked_groups
from scorehouse.stats.moments import Draws
from support.statistics_udfs import call, draws, moments

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_the_variance_of_a_clustered_weighted_mean_is_statsmodels():
    random = np.random.default_rng(2)
    cluster, weight, values = random.integers(0, 12, 90), random.random(90), random.normal(size=90)
    found = Draws.of(np.zeros(90, int), cluster, weight, values, 1).moments()
    fit = sm.WLS(values, np.ones(90), weight).fit(cov_type="cluster", cov_kwds={"groups": cluster})
    assert (found.mean[0], np.sqrt(found.variance_of_mean[0])) == approx((*fit.params, *fit.bse))


def test_graded_shares_get_students_interval_until_they_stop_varying():
    values = np.random.default_rng(1).beta(5, 2, 20)
    varied = call("score_interval", [("", *draws(*moments(values), end_share=0))], True, 0, 1)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (varied["ci_low"], varied["ci_high"]) == approx(tuple(expected))
    constant = call("score_interval", [("", *draws(*moments([0.8] * 20), end_share=0))], True, 0, 1)
    assert constant["ci_low"] < 0.75 and constant["ci_high"] > 0.8


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=14))
def test_groups_are_connected_components_largest_first(links):
    a, b = np.array(links, int).reshape(-1, 2).T
    found = linked_groups(a, b, 8)
    graph = coo_array((np.ones(len(a)), (a, b)), shape=(12, 12))
    expected = csgraph.connected_components(graph, directed=False)[1][:8]
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)
    sizes = np.bincount(found)[1:].tolist()
    assert sizes == sorted(sizes, reverse=True) and all(sizes)


@pytest.mark.parametrize(
    ("name", "words"),
    [("toxicityScore", " toxicity score "), ("val_loss", " val loss "), ("WER@1", " wer 1 ")],
)
def test_a_name_is_split_into_words(name, words):
    assert call("words_of", name) == words
