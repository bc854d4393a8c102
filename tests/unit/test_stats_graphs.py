import numpy as np
import pytest
from pytest import approx

from scorehouse.stats.graphs import solve_on_links

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def totals_of(truth, a, b, weight):
    totals = np.zeros(len(truth))
    np.add.at(totals, a, weight * (truth[a] - truth[b]))
    np.add.at(totals, b, weight * (truth[b] - truth[a]))
    return totals


@pytest.mark.parametrize("seed", range(40))
def test_any_graph_gets_the_pseudo_inverses_answer_in_any_order(seed):
    random = np.random.default_rng(seed)
    size = random.integers(2, 40)
    a = random.integers(size, size=random.integers(0, 2 * size))
    b = (a + random.integers(1, size, len(a))) % size
    weight, totals = random.uniform(0.2, 9, len(a)), random.normal(size=size)
    incidence = np.eye(size)[a] - np.eye(size)[b]
    expected = np.linalg.pinv(incidence.T * weight @ incidence, 1e-10) @ totals
    found = solve_on_links(a, b, weight, totals)
    assert found == approx(expected, abs=1e-11)
    assert found.tolist() == solve_on_links(a[::-1], b[::-1], weight[::-1], totals).tolist()


@pytest.mark.parametrize(("size", "heaviest"), [(2000, 1), (100, 1e5)])
def test_a_long_or_uneven_chain_is_solved_to_nine_places(size, heaviest):
    random = np.random.default_rng(1)
    a, truth = np.arange(size - 1), random.normal(size=size)
    weight = heaviest ** random.random(size - 1) / 2
    found = solve_on_links(a, a + 1, weight, totals_of(truth, a, a + 1, weight))
    assert found == approx(truth - truth.mean(), abs=1e-9)


def test_twenty_thousand_nodes_need_no_matrix():
    random = np.random.default_rng(2)
    a, truth = np.arange(60_000) % 20_000, random.normal(size=20_000)
    b, weight = (a + random.integers(1, 20_000, len(a))) % 20_000, random.uniform(0.2, 9, len(a))
    found = solve_on_links(a, b, weight, totals_of(truth, a, b, weight))
    assert np.abs(found - truth + truth.mean()).max() < 1e-11


def test_equal_totals_move_no_node():
    a = np.arange(2)
    assert solve_on_links(a, a + 1, np.array([0.5, 3]), np.full(3, 0.1)).tolist() == [0, 0, 0]
