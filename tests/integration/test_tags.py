"""Slices by tag: the mart, and `--by` and `--where`. All the records are in one build."""

import json
from statistics import fmean

import pytest
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

from scorehouse import Warehouse
from support import tagged
from support.naive_statistics import t_interval
from support.tagged import GRADES, ODD_TAG, ODD_VALUE, PASSES, SMALL, STARS, WINS, of_language
from support.warehouses import keyed, published, write_lines


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tags")
    records = write_lines(folder / "in.jsonl", tagged.records())
    loads = Warehouse(folder).refresh(records, settings={"as_of": tagged.AS_OF})
    assert loads["records_rejected"].sum() == 0
    return folder


def tag_score(home, board, category, model, value="de", window="all", metric="(none)"):
    place = {"board": board, "time_window": window, "category": category, "metric": metric}
    return keyed(home, "tag_scores", **place, tag="language", tag_value=value)[model]


def figures(row):
    return [row[name] for name in ("score", "ci_low", "ci_high", "item_count")]


@pytest.mark.parametrize(
    ("board", "category", "metric", "model", "window", "values", "scale"),
    [
        ("council", "(all)", "(none)", "m1", "all", WINS, (0, 1)),
        ("council", "(all)", "(none)", "m1", "30d", WINS[:80], (0, 1)),
        ("rubric", "scored", "(none)", "r2", "all", GRADES["m2"], (1, 10)),
        ("judge", "(all)", "(none)", "m2", "all", GRADES["m2"], (1, 10)),
        ("metrics", "big", "stars", "m2", "all", STARS["m2"], ()),
        ("metrics", "live", "stars", "m6", "30d", STARS["m2"], ()),
        ("metrics", "live", "stars", "m6", "all", list(map(fmean, zip(*STARS.values()))), ()),  # noqa: B905
    ],
)
@pytest.mark.parametrize("language", ["de", "fr"])
def test_a_slice_is_the_mean_of_its_items(
    home, board, category, metric, model, window, values, scale, language
):
    own = of_language(values, language)
    row = tag_score(home, board, category, model, language, window, metric)
    assert figures(row) == approx([fmean(own), *t_interval(own, *scale), len(own)])


def test_suites_use_the_run_that_stands_and_all_is_their_mean(home):
    own = of_language(PASSES["m2"], "de")
    wilson = proportion_confint(sum(own), len(own), method="wilson")
    assert figures(tag_score(home, "suites", "big", "m2")) == approx([fmean(own), *wilson, 40])
    pooled = tag_score(home, "suites", "(all)", "m2")
    assert (pooled["score"], pooled["item_count"]) == approx(((fmean(own) + fmean(SMALL)) / 2, 46))
    rates = tag_score(home, "suites", "(all)", "m4")
    expected = fmean(own + of_language(PASSES["m1"], "de"))
    assert (rates["score"], rates["item_count"]) == approx((expected, 40))


def test_a_slice_of_clusters_is_as_sure_as_a_suite_of_only_those_items(home):
    twin = keyed(home, "leaderboards", board="suites", time_window="all", category="twin")["m5"]
    assert figures(tag_score(home, "suites", "passages", "m5")) == approx(figures(twin))
    assert twin["ci_low"] != approx(tag_score(home, "suites", "big", "m1")["ci_low"])


def test_a_tag_of_over_fifty_values_is_left_out_of_every_category(home):
    rows = published(
        home, "select tag, count(distinct tag_value) as n from marts.tag_scores group by tag"
    )
    counts = {row["tag"]: row["n"] for row in rows}
    assert counts == {"language": 4, "half": 50, "fixed": 1, ODD_TAG: 1}
    assert keyed(home, "tag_scores", "board time_window category metric model", tag_value=ODD_VALUE)


def test_attempts_that_disagree_make_a_tag_mixed(home):
    items = keyed(home, "item_scores", "item_id", board="suites", category="odd")
    assert [json.loads(items[case]["tags"]) for case in ("q000", "q001")] == [
        {"fixed": "x", "language": "(mixed)"},
        {"fixed": "x", "language": "en"},
    ]
    assert tag_score(home, "suites", "odd", "m3", "(mixed)")["score"] == approx(2 / 3)
