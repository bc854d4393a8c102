"""The statistical marts where the data is thin, uniform or in parts that never meet."""

import math

import pytest
from pytest import approx

from support.warehouses import keyed, published, write_lines


def council(category, number, shown, *rankings):
    return {
        "event_id": f"{category}-{number}",
        "category": category,
        "responses": [{"label": model, "model": model} for model in shown],
        "reviews": [
            {"reviewer": f"{category}-judge{index}", "ranking": list(ranking)}
            for index, ranking in enumerate(rankings)
        ],
    }


def cases(model, suite, passes, count):
    return [
        {"run_id": "r", "model_id": model, "suite_id": suite, "case_id": str(number)}
        | {"classification": "pass" if number < passes else "fail"}
        for number in range(count)
    ]


def load_share(warehouse):
    records = [
        council("once", 0, "ABC", "CBA"),
        *(council("steady", n, "DE", "DE", "DE", "ED") for n in range(8)),
        *(council("unbeaten", n, "FGH", "FGH" if n % 3 else "FHG") for n in range(9)),
        *(council("apart", n, "IJ", "IJ" if n % 3 else "JI") for n in range(9)),
        *(council("apart", n, "KL", "KL" if n % 4 else "LK") for n in range(10, 18)),
        *(council("first", n, shown, shown) for n, shown in enumerate(["MN", "NM"] * 9)),
        council("first", 99, "MN", "NM"),
        *cases("ahead", "close", 71, 100),
        *cases("behind", "close", 70, 100),
        *cases("uneven", "small", 5, 10),
        *cases("uneven", "large", 900, 1000),
        *cases("perfect", "easy", 20, 20),
    ]
    warehouse.load(write_lines(warehouse.home / "edges.jsonl", records))


@pytest.fixture
def edges(figures_home):
    return figures_home


def test_the_position_shown_is_not_the_place_given(edges):
    last_shown = keyed(edges, "council_results", category="once")["C"]
    assert (last_shown["display_position"], last_shown["place"]) == (3, 1)
    audit = keyed(edges, "reviewer_audit", "reviewer")
    assert audit["first-judge0"]["position_bias_ci_low"] > 0.5
    assert audit["unbeaten-judge0"]["position_bias"] is None
    assert "both first and later" in audit["unbeaten-judge0"]["position_bias_note"]


def test_71_passes_against_70_reads_as_a_tie(edges):
    rows = keyed(edges, "suite_leaderboard", time_window="all", suite_id="close")
    assert [(row["rank_best"], row["rank_worst"]) for row in rows.values()] == [(1, 2), (1, 2)]


def test_the_error_bar_belongs_to_the_mean_of_suites(edges):
    rows = keyed(edges, "suite_leaderboard", time_window="all", suite_id="(all)")
    assert (rows["uneven"]["score"], rows["uneven"]["std_error"]) == approx((0.7, 0.083), abs=1e-3)
    assert (rows["perfect"]["ci_low"], rows["perfect"]["ci_high"]) == approx((0.839, 1), abs=1e-3)


@pytest.mark.parametrize(
    ("category", "std_error", "reason"), [("once", None, "only one"), ("steady", 0, "no variation")]
)
def test_one_event_or_no_variation_gives_no_interval(edges, category, std_error, reason):
    where = {"time_window": "all", "category": category}
    for row in keyed(edges, "council_leaderboard", **where).values():
        assert (row["std_error"], row["ci_low"], row["ci_high"]) == (std_error, None, None)
        assert reason in row["interval_note"]
    for row in keyed(edges, "council_ratings", **where).values():
        assert row["ci_low"] is None and row["note"]


def test_an_unbeaten_model_has_no_rating_and_the_rest_do(edges):
    rows = keyed(edges, "council_ratings", time_window="all", category="unbeaten")
    assert (rows["F"]["rating"], rows["F"]["is_estimable"]) == (None, False)
    assert "unbeaten" in rows["F"]["note"]
    assert rows["G"]["ci_low"] < rows["G"]["rating"] == approx(1000 + 200 * math.log10(2))


def test_groups_that_never_meet_are_not_compared(edges):
    where = {"time_window": "all", "category": "apart"}
    rows = keyed(edges, "council_ratings", **where)
    assert [rows[model]["component"] for model in "IJKL"] == [1, 1, 2, 2]
    across = keyed(edges, "model_comparisons", "model_a model_b", board="council", **where)[
        "I", "L"
    ]
    assert (across["difference"], across["verdict"]) == (None, "undecided")
    assert "not comparable" in across["note"]


def test_no_mart_holds_nan_or_infinity(edges):
    columns = published(
        edges,
        "from information_schema.columns where table_schema = 'marts' and data_type = 'DOUBLE'",
    )
    checks = (
        f"select count(*) as n from marts.{c['table_name']} where not isfinite({c['column_name']})"
        for c in columns
    )
    assert {row["n"] for row in published(edges, " union all ".join(checks))} == {0}
