import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from scorehouse.stats.intervals import t_critical
from support.statistics_udfs import UDFS, call, call_rows, moments, pass_rate_interval

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def limits(interval):
    return interval["ci_low"], interval["ci_high"]


def test_the_critical_value_is_students_at_any_freedom():
    freedom = np.r_[1, np.geomspace(0.3, 1e12, 2000), np.linspace(1, 40, 2000), np.inf]
    assert t_critical(freedom) == approx(stats.t.ppf(0.975, freedom), rel=1e-13)
    assert np.isnan(t_critical(np.array([0, -1, np.nan]))).all()


def test_mean_interval_is_students():
    values = np.random.default_rng(1).normal(6, 1, 12)
    interval = call("mean_interval", *moments(values), 1, 10)
    assert interval["std_error"] == approx(stats.sem(values))
    assert limits(interval) == approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))
    assert interval["note"] is None


def test_mean_interval_stays_inside_the_scale():
    assert limits(call("mean_interval", *moments([0, 1]), 0, 1)) == (0, 1)


def test_one_event_has_no_error_and_says_why():
    interval = call("mean_interval", *moments([7]), 1, 10)
    assert (interval["estimate"], interval["std_error"], *limits(interval)) == (7, None, None, None)
    assert "only one" in interval["note"]


@pytest.mark.parametrize("value", [0, 0.1, 1 / 3, 8.15])
@pytest.mark.parametrize("count", [2, 7, 100])
def test_zero_variance_gives_no_interval_whatever_rounding_leaves(value, count):
    interval = call("mean_interval", *moments([value] * count), 0, 10)
    assert (interval["std_error"], *limits(interval)) == (0, None, None)
    assert "no variation" in interval["note"]


def test_one_hundredth_among_many_equal_scores_is_still_variation():
    values = [8.0] * 100_000 + [8.01]
    assert call("mean_interval", *moments(values), 1, 10)["std_error"] == approx(1e-7, rel=1e-3)


@pytest.mark.parametrize(("hits", "n"), [(0, 10), (10, 10), (3, 17), (1, 1), (900, 1000)])
def test_rates_and_single_suites_have_wilsons_interval(hits, n):
    wilson = approx(proportion_confint(hits, n, method="wilson"), abs=1e-12)
    assert limits(call("rate_interval", hits, n)) == wilson
    assert limits(pass_rate_interval([(n, hits, hits)])) == wilson


def test_the_error_of_a_mean_of_suites_is_not_that_of_pooled_cases():
    interval = pass_rate_interval([(10, 5, 5), (1000, 900, 900)])
    assert interval["estimate"] == approx(0.7)
    assert interval["std_error"] == approx((0.25 / 9 + 0.09 / 999) ** 0.5 / 2)
    assert interval["ci_low"] < 0.6 and interval["ci_high"] > 0.8


def test_a_small_perfect_suite_keeps_its_uncertainty_beside_a_large_one():
    interval = pass_rate_interval([(10, 10, 10), (10_000, 5000, 5000)])
    alone, _ = proportion_confint(10, 10, method="wilson")
    assert interval["ci_low"] == approx((alone + 0.5) / 2, abs=0.005)


def test_steady_attempts_narrow_the_interval():
    steady = pass_rate_interval([moments([0.4, 0.6] * 20)])
    all_or_nothing = pass_rate_interval([moments([0, 1] * 20)])
    assert all_or_nothing["ci_low"] < steady["ci_low"] < 0.5


@given(
    st.lists(st.lists(st.sampled_from([0, 0.5, 1]), min_size=1, max_size=6), min_size=1, max_size=5)
)
def test_a_pass_rate_interval_holds_its_estimate_and_never_collapses(suites):
    interval = pass_rate_interval([moments(suite) for suite in suites])
    low, high = limits(interval)
    assert 0 <= low <= interval["estimate"] <= high <= 1
    assert high - low > 0.05
    has_lone_case = any(len(suite) == 1 for suite in suites)
    assert (interval["std_error"] is None) == has_lone_case == (interval["note"] is not None)
    assert pass_rate_interval([moments(suite) for suite in suites[::-1]]) == interval


def test_a_ratio_is_a_slope_with_errors_clustered_by_ballot():
    random = np.random.default_rng(2)
    x = random.normal(size=(40, 4))
    y = 0.3 * x + random.normal(size=(40, 4))
    a, b = (x * y).sum(axis=1), (x * x).sum(axis=1)
    interval = call("ratio_interval", 40, a.sum(), b.sum(), a @ a, a @ b, b @ b)
    groups = {"groups": np.repeat(np.arange(40), 4)}
    fit = sm.OLS(y.ravel(), x.ravel()).fit(cov_type="cluster", cov_kwds=groups)
    assert (interval["estimate"], interval["std_error"]) == approx((fit.params[0], fit.bse[0]))


@pytest.mark.parametrize("sums", [(1, 2, 4, 4, 8, 16), (3, 0, 0, 0, 0, 0), (2, 2, 4, 2, 4, 8)])
def test_a_ratio_with_one_ballot_no_lengths_or_no_scatter_has_a_note(sums):
    interval = call("ratio_interval", *sums)
    assert limits(interval) == (None, None)
    assert interval["note"]


def test_position_effect_is_least_squares_with_an_effect_for_each_model():
    random = np.random.default_rng(3)
    model = random.integers(4, size=300)
    is_first = random.random(300) < 0.1 + 0.15 * model
    votes = 0.1 * model + 0.2 * is_first + random.random(300) / 2
    cells = []
    for name in range(4):
        for first in (False, True):
            n, total, squares = moments(votes[(model == name) & (is_first == first)])
            cells.append((str(name), first, n, total, 1.25 * n, 1.25 * total, 1.25 * squares))
    fit = sm.OLS(votes, np.c_[is_first, np.eye(4)[model]]).fit(cov_type="HC2")
    forwards, _, backwards = call_rows("position_effect", [(cells, 1), (None, 1), (cells[::-1], 1)])
    assert forwards["estimate"] == approx(fit.params[0])
    assert forwards["std_error"] == approx(fit.bse[0] * 1.25**0.5)
    assert backwards == forwards


def test_an_order_that_never_varies_gives_no_position_effect():
    cells = [("a", True, 9, 9, 18, 18, 18), ("b", False, 9, 0, 18, 0, 0)]
    interval = call("position_effect", cells, 1)
    assert interval["estimate"] is None
    assert "both first and later" in interval["note"]


def test_reviewer_offsets_are_two_way_fixed_effects():
    random = np.random.default_rng(4)
    is_scored = random.random((60, 4)) < 0.6
    is_scored[:, 0] |= ~is_scored.any(axis=1)
    scores = random.normal(6, 2, (60, 1)) + np.array([0, 1, -2, 0.5]) + random.normal(size=(60, 4))
    counts = is_scored.sum(axis=1, keepdims=True)
    means = (scores * is_scored).sum(axis=1, keepdims=True) / counts
    totals = ((scores - means) * is_scored).sum(axis=0)
    weights = (is_scored / counts).T @ is_scored
    rows = call(
        "reviewer_offsets",
        [*((f"r{r}", totals[r]) for r in range(4)), ("solitary", 0)],
        [(f"r{a}", f"r{b}", weights[a, b]) for a in range(4) for b in range(a + 1, 4)],
    )
    response, reviewer = np.nonzero(is_scored)
    design = np.c_[np.eye(4)[reviewer][:, 1:], np.eye(60)[response]]
    expected = np.r_[0, sm.OLS(scores[is_scored], design).fit().params[:3]]
    assert [row["score_offset"] for row in rows[:4]] == approx(expected - expected.mean())
    assert rows[4] == {"reviewer": "solitary", "score_offset": 0, "component": None}


GRADERS = ("audit_grader", "interval_alpha")  # these have no note


def test_no_labels_give_no_figures():
    audit, alpha = (call(name, *[None] * len(UDFS[name].parameters)) for name in GRADERS)
    assert (audit.pop("labelled_count"), set(audit.values()), alpha) == (0, {None}, None)


@pytest.mark.parametrize("name", sorted(UDFS.keys() - {"words_of", "merged_tags", *GRADERS}))
def test_nulls_give_an_empty_list_or_nulls_with_a_note(name):
    result = call(name, *[None] * len(UDFS[name].parameters))
    assert result == [] or (result.pop("note") and set(result.values()) == {None})
