"""The arithmetic of pass@k, and the test for inverted cases on simulated suites."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scorehouse.policy import load_policy
from scorehouse.simulation.inversions import Suites, draw_suites, measured
from scorehouse.stats.inversions import Cases, inverted, p_values
from scorehouse.stats.repeats import pass_chances

RULE = load_policy().parameters
RATE, SUSPECT_P = float(RULE.inverted_false_alarm_rate), float(RULE.inverted_suspect_p)


@pytest.mark.parametrize(
    ("n", "c"), [(1, 0), (1, 1), (7, 3), (5000, 2), (5000, 2500), (5000, 4999)]
)
def test_chances_equal_the_exact_fractions(n, c):
    of_any, of_all = pass_chances(n, c, 3000)
    assert len(of_any) == len(of_all) == min(n, 3000)
    for k in {1, min(n, 4), min(n, 500), len(of_any)}:
        exact = [1 - Fraction(comb(n - c, k), comb(n, k)), Fraction(comb(c, k), comb(n, k))]
        assert [of_any[k - 1], of_all[k - 1]] == approx([*map(float, exact)], rel=1e-12, abs=1e-300)


def test_more_passes_than_attempts_are_refused():
    with pytest.raises(ValueError, match="from 0 to 3"):
        pass_chances(3, 4, 10)


def cases(*rows):
    return Cases(*map(np.array, zip(*rows, strict=True)))


def test_a_p_value_is_students_but_no_rarer_than_the_scores_allow():
    values = [5, 7, 4, 6, 3, 1, 2, 0]
    test = stats.pearsonr(values, range(8), alternative="less")
    found = p_values(cases((8, test.statistic, 1, 1), (6, -1.0, 3, 3), (2, -1.0, 1, 1)))
    assert found == approx([test.pvalue, 1 / comb(6, 3) / 2, np.nan], nan_ok=True)


def test_a_case_stands_out_among_sound_cases_but_not_among_doubtful_ones():
    odd = (10, -0.8, 5, 5)
    assert inverted(cases(odd, *[(10, 0.5, 5, 5)] * 99), RATE, SUSPECT_P).nonzero()[0].tolist() == [
        0
    ]
    assert not inverted(cases(odd, *[(10, -0.3, 5, 5)] * 99), RATE, SUSPECT_P).any()


def trials(suites, systems, is_graded, count):
    values = draw_suites(suites, np.random.default_rng(1), (count, 30, systems), is_graded)
    return np.array([inverted(suite, RATE, SUSPECT_P) for suite in measured(values)])


@pytest.mark.parametrize("is_graded", [False, True])
@pytest.mark.parametrize(
    "suites",
    [Suites(skill_spread=0), Suites(unrelated_share=0.2), Suites(0.2, has_guesser=True)],
    ids=["equal", "unrelated", "guesser"],
)
def test_a_sound_suite_seldom_has_an_inverted_case(suites, is_graded):
    assert trials(suites, 15, is_graded, 1000).any(axis=1).mean() <= 0.06


@pytest.mark.parametrize(("systems", "is_graded"), [(40, False), (20, True)])
def test_a_wrong_key_is_found(systems, is_graded):
    assert trials(Suites(has_wrong_key=True), systems, is_graded, 200)[:, 0].mean() >= 0.8
