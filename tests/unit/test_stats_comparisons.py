from itertools import combinations

import duckdb
import jinja2
import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from scorehouse.installation import project_directory
from scorehouse.stats.power import further_items
from support.statistics_udfs import call, call_rows, draws, moments

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def reduce(scores, must_meet=False):
    """Turn {model: {suite: {item: score}}} into the arguments of compare_models."""
    shared = []
    for a, b in combinations(sorted(scores), 2):
        for suite in scores[a].keys() & scores[b].keys():
            of_a, of_b = scores[a][suite], scores[b][suite]
            if gaps := [of_a[item] - of_b[item] for item in of_a if item in of_b]:
                shared.append((a, b, *draws(*moments(gaps))))
    links = [(model, model if must_meet else "") for model in scores]
    grouped = call("comparison_groups", links, [pair[:2] for pair in shared])
    groups = {row["model"]: row["comparison_group"] for row in grouped}
    own = [
        (model, sorted(scores).index(model), groups[model], suite, *draws(*moments(items.values())))
        for model, suites in scores.items()
        for suite, items in suites.items()
    ]
    return own, shared


def compare(board, scores):
    rows = call("compare_models", board == "suites", "higher", *reduce(scores, board == "council"))
    names = sorted(scores)
    return {
        (names[row["standing_a"]], names[row["standing_b"]]): row
        | {
            "verdict": {1: "a_better", -1: "b_better", 0: "undecided"}[row["winner"]],
            "method": "paired" if row["is_paired"] else "unpaired",
        }
        for row in rows
    }


def items(values, first=0):
    return dict(enumerate(values, first))


def test_shared_events_give_paired_t_tests_in_one_holm_family():
    random = np.random.default_rng(1)
    scores = random.normal(6, 2, 25) + random.normal([[0], [0.1], [1], [2]], 0.7, (4, 25))
    rows = compare("rubric", {name: {"": items(scores[i])} for i, name in enumerate("abcd")})
    tests = [stats.ttest_rel(a, b) for a, b in combinations(scores, 2)]
    rejected, adjusted, *_ = multipletests([test.pvalue for test in tests], method="holm")
    assert 0 < rejected.sum() < 6
    for row, test, p, differs in zip(rows.values(), tests, adjusted, rejected, strict=True):
        assert (row["method"], row["shared_count"]) == ("paired", 25)
        assert (row["p_value"], row["p_adjusted"]) == approx((test.pvalue, p))
        assert (row["ci_low"], row["ci_high"]) == approx(tuple(test.confidence_interval()))
        assert row["verdict"] == ("b_better" if differs else "undecided")


def test_no_shared_tasks_gives_welchs_test():
    a, b = [8, 9, 7, 9, 8.5], [5, 7, 4, 6, 7, 3, 5]
    (row,) = compare("judge", {"a": {"": items(a)}, "b": {"": items(b, first=4)}}).values()
    test = stats.ttest_ind(a, b, equal_var=False)
    assert (row["method"], row["shared_count"], row["verdict"]) == ("unpaired", 1, "a_better")
    assert (row["p_value"], row["ci_low"]) == approx((test.pvalue, test.confidence_interval().low))


@pytest.mark.parametrize(
    ("count", "verdict"), [(2, "undecided"), (5, "undecided"), (6, "a_better")]
)
def test_a_constant_difference_gets_the_sign_test(count, verdict):
    scores = {"a": {"": items([0.7] * count)}, "b": {"": items([0.1] * count)}}
    (row,) = compare("council", scores).values()
    assert row["p_value"] == approx(stats.binomtest(count, count).pvalue)
    assert (row["ci_low"], row["ci_high"], row["verdict"]) == (None, None, verdict)


def test_unpaired_constants_get_the_permutation_test():
    scores = {"a": {"": items([9] * 4)}, "b": {"": items([5] * 5, first=10)}}
    assert compare("judge", scores)["a", "b"]["p_value"] == approx(2 / 126)


@pytest.mark.parametrize("board", ["council", "suites"])
def test_scores_equal_but_for_rounding_are_undecided(board):
    scores = {"a": {"": items([0.1 + 0.2] * 50)}, "b": {"": items([0.3] * 50)}}
    (row,) = compare(board, scores).values()
    assert (row["p_value"], row["verdict"]) == (approx(1), "undecided")


def test_one_event_is_undecided_with_a_reason():
    (row,) = compare("council", {"a": {"": {1: 1}}, "b": {"": {1: 0}}}).values()
    assert (row["difference"], row["p_value"], row["verdict"]) == (1, None, "undecided")
    assert "fewer than two" in row["note"]


def test_council_models_that_nothing_connects_are_not_compared():
    high, low = [1, 0.9] * 10, [0, 0.1] * 10
    rows = compare(
        "council",
        {
            "a": {"": items(high)},
            "b": {"": items(low + low)},
            "c": {"": items(high, first=20)},
            "x": {"": items(high, first=100)},
            "y": {"": items(low, first=100)},
        },
    )
    assert len(rows) == 10
    assert (rows["a", "c"]["method"], rows["a", "c"]["p_value"]) == ("unpaired", approx(1))
    assert (rows["a", "y"]["difference"], rows["a", "y"]["verdict"]) == (None, "undecided")
    assert "not comparable" in rows["a", "y"]["note"]
    assert rows["x", "y"]["verdict"] == "a_better"


def test_71_passes_against_70_is_no_lead():
    scores = {"a": {"s": items([1] * 71 + [0] * 29)}, "b": {"s": items([1] * 70 + [0] * 30)}}
    (row,) = compare("suites", scores).values()
    assert (row["difference"], row["verdict"]) == (approx(0.01), "undecided")
    assert row["ci_low"] < 0 < row["ci_high"]


@pytest.mark.parametrize("cases", [20, 100, 1000])
@pytest.mark.parametrize("flips", [1, 4, 6, 10])
def test_a_few_flips_are_judged_as_mcnemars_exact_test_judges_them(cases, flips):
    scores = {"a": {"s": items([1] * cases)}, "b": {"s": items(np.arange(cases) >= flips)}}
    (row,) = compare("suites", scores).values()
    assert (row["verdict"] == "a_better") == (stats.binomtest(flips, flips).pvalue < 0.05)


@pytest.mark.parametrize(("first", "method"), [(0, "paired"), (500, "unpaired")])
def test_suites_count_equally_and_only_where_both_ran_them(first, method):
    scores = {
        "a": {"small": items([1] * 4), "large": items([1, 0] * 50), "own": items([0] * 9)},
        "b": {"small": items([1, 0] * 2, first), "large": items([1, 0] * 50, first)},
        "c": {"other": items([1, 0])},
    }
    rows = compare("suites", scores)
    assert (rows["a", "b"]["difference"], rows["a", "b"]["method"]) == (approx(0.25), method)
    assert rows["a", "c"]["note"] == "the models have no suite in common"


def test_neither_list_order_nor_other_slices_change_a_result():
    random = np.random.default_rng(2)
    names = ["é", "Z", "a", "😀", "\uffee"]
    own, shared = reduce(
        {name: {suite: items(random.random(9)) for suite in "stuv"} for name in names}
    )
    other = (False, "higher", [(model, ord(model), 1, "", *draws(2, 3, 5)) for model in "bc"], None)
    forwards, between, backwards = call_rows(
        "compare_models",
        [(True, "higher", own, shared), other, (True, "higher", own[::-1], shared[::-1])],
    )
    assert forwards == backwards
    assert [(row["standing_b"], row["winner"]) for row in between] == [(ord("c"), 0)]
    pairs = [(row["standing_a"], row["standing_b"]) for row in forwards]
    assert pairs == list(combinations(range(len(names)), 2))


def test_a_udf_is_handed_one_batch_at_a_time():
    sizes = []

    def measured(lists):
        sizes.append(len(lists))
        return lists

    macros = jinja2.Template((project_directory() / "macros" / "slices.sql").read_text()).module
    with duckdb.connect() as connection:
        connection.create_function("measured", measured, ["bigint[]"], "bigint[]", type="arrow")
        rows = connection.execute(
            "with given as (select range // 3 as batch_no, [range] as own from range(12)) "
            f"select unnest(measured(own)) from given {macros.one_batch_at_a_time('given')}"
        ).fetchall()
    assert (sorted(rows), sizes) == ([(number,) for number in range(12)], [3] * 4)


def test_further_items_follow_the_textbook_sample_size():
    # An effect of 0.1 deviations takes 785 items for 80% power, and 100 are in hand.
    assert further_items(0.1, 0.392, 100, 1) == 680
    assert further_items(0.1, 0.392, 100, 10) > 1000
    assert further_items(0, 0.392, 100, 1) is None
