"""Slices by tag: the mart, and `--by` and `--where`. All the records are in one build."""

import json
import re
from functools import partial
from statistics import fmean

import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from scorehouse import Warehouse
from scorehouse.errors import UsageError
from scorehouse.query.leaderboard import BOARDS, Choice
from support import tagged
from support.naive_statistics import t_interval
from support.tagged import (
    GRADES,
    LANGUAGES,
    ODD_TAG,
    ODD_VALUE,
    PASSES,
    SMALL,
    STARS,
    WINS,
    of_language,
)
from support.warehouses import PROJECT, command, keyed, published, write_lines

PAGE = (PROJECT / "docs" / "tags.md").read_text()
SHOWN_COMMANDS = [line.split() for line in re.findall("^scorehouse (.*)", PAGE, re.MULTILINE)]
BOTH_TIMES = [fmean(each) for each in zip(*STARS.values(), strict=True)]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tags")
    records = write_lines(folder / "in.jsonl", tagged.records())
    command(folder, *SHOWN_COMMANDS[0], cwd=folder)
    simulated = folder / SHOWN_COMMANDS[1][1]
    loads = Warehouse(folder).refresh(records, simulated, settings={"as_of": tagged.AS_OF})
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
        ("metrics", "live", "stars", "m6", "all", BOTH_TIMES, ()),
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


@pytest.fixture(scope="module")
def warehouse(home):
    return Warehouse(home)


@pytest.mark.parametrize("window", ["30d", "all"])
@pytest.mark.parametrize(
    ("board", "category"),
    [*((name, "(all)") for name in BOARDS), ("suites", "rates:a"), ("council", "low")],
)
def test_leaderboard_by_agrees_with_the_mart(home, warehouse, board, category, window):
    key = "category metric tag tag_value model"
    mart = keyed(home, "tag_scores", key, board=board, time_window=window)
    expected = {
        name: row
        for name, row in mart.items()
        if row["tag"] in ("language", ODD_TAG) and (board == "metrics" or name[0] == category)
    }
    rows = warehouse.leaderboard(board, window, category, by=["language", ODD_TAG]).to_dicts()
    found = {
        tuple(row[name] for name in key.split()): {
            name: row[name] for name in next(iter(mart.values()))
        }
        for row in rows
        if row["tag_value"] != "(none)"
    }
    assert expected and found == expected


def test_any_tag_can_be_sliced_and_no_item_is_dropped(warehouse):
    for tag, count in (("user", 51), ("language", 4)):
        own = warehouse.leaderboard("judge", by=tag).filter(model="m1")
        assert (own.height, own["item_count"].sum()) == (count, 160)
    assert own["tag_value"].to_list() == ["de", "en", "fr", "(none)"]
    assert own["score"][-1] == approx(fmean(of_language(GRADES["m1"], None)))


def test_where_takes_any_value_of_one_tag_and_needs_every_tag(warehouse):
    rows = warehouse.leaderboard("judge", where={"language": ["de", "(none)"], "half": [0, 1, 3]})
    chosen = [n for n in range(160) if n % 4 in (0, 3) and n % 50 in (0, 1, 3)]
    [row] = rows.filter(model="m1").to_dicts()
    assert (row["score"], row["item_count"]) == approx(
        (fmean(GRADES["m1"][n] for n in chosen), len(chosen))
    )


def paired_p_values(values):
    sides = ((of_language(values[model], each) for model in ("m1", "m2")) for each in LANGUAGES)
    return [stats.ttest_rel(*each).pvalue for each in sides]


@pytest.mark.parametrize(
    ("sides", "scope", "values"),
    [
        (("m1", "m2"), {"board": "judge"}, GRADES),
        (("m2", "m1"), {"metric": "stars"}, STARS),
        (("m1-run", "m2-run"), {"metric": "stars"}, STARS),
    ],
)
def test_compared_slices_are_one_holm_family(warehouse, sides, scope, values):
    rows = warehouse.compare(*sides, **scope, by="language")
    p_values = paired_p_values(values)
    assert rows["p_value"].to_list() == approx(p_values)
    assert rows["p_adjusted"].to_list() == approx(
        multipletests(p_values, method="holm")[1].tolist()
    )
    winner = "a_better" if sides[0].startswith("m1") else "b_better"
    assert rows["verdict"].to_list() == [winner, *["undecided"] * 3]


def test_a_board_ranks_its_slices_as_one_family(warehouse):
    halves = [[own[half::50] for own in GRADES.values()] for half in range(50)]
    gaps = [[a - b for a, b in zip(*sides, strict=True)] for sides in halves]
    p_values = [stats.ttest_1samp(each, 0).pvalue if len(set(each)) > 1 else 1 for each in gaps]
    is_lead = multipletests(p_values, method="holm")[0]
    assert sum(is_lead) < sum(each < 0.05 for each in p_values)
    leads = warehouse.leaderboard("judge", by="half").filter(rank_worst=1)["tag_value"]
    assert leads.to_list() == [str(half) for half in range(50) if is_lead[half]]
    leads = warehouse.leaderboard("judge", by="language").filter(rank_worst=1)
    assert leads.select("tag_value", "model").rows() == [("de", "m1")]


@pytest.mark.parametrize("sides", [("m1", "m2"), ("m1-run", "m2-run")])
def test_a_comparison_where_shows_only_its_own_items(warehouse, sides):
    [row] = warehouse.compare(*sides, metric="stars", where={"language": "fr"}).to_dicts()
    assert (row["shared_count"], row["p_adjusted"]) == approx((40, paired_p_values(STARS)[2]))
    assert {int(each["item"][1:]) % 4 for each in row["largest_differences"]} == {2}


def test_a_gate_finds_a_loss_in_one_language_that_the_whole_hides(home, warehouse):
    assert set(warehouse.gate("base", "traded")["outcome"]) == {"pass"}
    rows = warehouse.gate("base", "traded", by="language").filter(suite_id="gated")
    assert rows["tag_value"].to_list() == [None, "de", "en", "fr", "(none)"]
    assert rows["finding"].to_list() == ["ok", "regressed", "ok", "ok", "ok"]
    assert rows["difference"][1] == approx(-14 / 40)
    assert rows["p_adjusted"][1] == approx(5 * rows["p_value"][1])
    gate = ("gate", "--baseline", "base", "--candidate", "traded")
    shown = command(home, *gate, "--by", "language", expect=1).stdout
    assert "language=de: In gated, the candidate is significantly worse" in shown
    assert "Cases that flipped: 14 worse, 14 better." in shown


@pytest.mark.parametrize(
    ("candidate", "flags", "outcome"),
    [
        ("same", {"where": {"language": "de"}}, "pass"),  # it has no tags of its own
        ("same", {"by": "user"}, "pass"),
        ("same", {"by": "language", "min_score": 0.78}, "pass"),  # the floor is for the whole
        ("same", {"where": {"language": "en"}, "min_score": 0.78}, "fail"),
        ("retagged", {"where": {"language": "de"}}, "fail"),
        ("short", {"where": {"language": "fr"}}, "inconclusive"),
        ("short", {"where": {"language": "de"}}, "pass"),
        ("same", {"where": {"user": "u0", "half": 0}}, "inconclusive"),  # one case
    ],
)
def test_a_gate_on_a_slice(warehouse, candidate, flags, outcome):
    assert set(warehouse.gate("base", candidate, **flags)["outcome"]) == {outcome}


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ({"by": "lang"}, "has the tag 'lang'. The tags are 'half', "),
        ({"where": {"language": "DE"}}, r"Its values are '\(none\)', 'de', 'en', 'fr'$"),
        ({"where": {"user": "u500"}}, "Its values are 'u50', .*, and 1 more"),
        ({"where": {"language": "de", "half": 1}}, "has language=de and half=1"),
        ({"where": "language=de"}, "maps each tag"),
    ],
)
def test_what_matches_nothing_is_refused(warehouse, flags, said):
    for call in (
        partial(warehouse.leaderboard, "judge"),
        partial(warehouse.compare, "m1", "m2", board="judge"),
        partial(warehouse.compare, "base", "same"),
        partial(warehouse.gate, "base", "same"),
    ):
        with pytest.raises(UsageError, match=said):
            call(**flags)


@pytest.mark.parametrize(
    "arguments",
    [
        ("leaderboard", "judge"),
        ("compare", "m1", "m2"),
        ("gate", "--baseline", "base", "--candidate", "same"),
    ],
)
def test_a_tag_stays_text(home, arguments):
    odd = ("--by", ODD_TAG, "--where", f"{ODD_TAG}={ODD_VALUE}", "--format", "markdown")
    shown = command(home, *arguments, *odd).stdout
    assert r"'); \<b\>\|=\\x1b\[31m{0} |" in shown
    assert "\x1b" not in shown and "<b>" not in shown


def test_it_is_said_when_two_sides_tag_an_item_differently(warehouse):
    said = warehouse.gate("base", "retagged", by="language")["selection"][0].to_list()
    assert "The runs give some items different values of language." in said[-1]
    rows = warehouse.compare("d1", "d2", by="language")
    assert rows.select("tag_value", "shared_count", "score_b").rows() == [
        ("de", 2, 0.5),
        ("en", 0, 1),
    ]
    assert "tagged differently" in rows["selection"][0][-1]
    assert not any(
        "differently" in each
        for each in warehouse.compare("m1", "m2", by="language")["selection"][0]
    )


@pytest.mark.parametrize(
    ("sides", "said"),
    [
        (("m1", "m2"), "grader of pass: m1-judge against m2-judge"),
        (("m1-run", "m2-run"), "grader of pass: m1-judge against m2-judge"),
        (("c1", "c2"), "task is pass in one run and f1 in the other"),
    ],
)
def test_compare_says_what_else_differs_in_a_suite(warehouse, sides, said):
    assert warehouse.compare(*sides, board="suites")["what_differs"].to_list() == [[said]]


@pytest.mark.parametrize(
    ("board", "category", "said"),
    [
        ("suites", "task", "over every other model. But c3 ran other items"),
        ("council", "few", "There is too little data to compare w1 with w2."),
    ],
)
def test_a_board_claims_no_more_than_it_tested(warehouse, board, category, said):
    [block] = warehouse.plain.leaderboard(Choice(board, "all", category)).blocks
    assert said in block.verdicts[0]


def test_a_repeated_column_name_loses_no_column(warehouse):
    query, expected = "select 1 a, 2 a, 3 a_1", [{"a": 1, "a_2": 2, "a_1": 3}]
    assert warehouse.sql(query).to_dicts() == warehouse.plain.sql(query, False).dicts() == expected


def test_the_manual_shows_real_output(home):
    """Its first two commands made part of this warehouse."""
    shown = re.findall("```text\n(.*?)```", PAGE, re.DOTALL)
    for arguments, output in zip(SHOWN_COMMANDS[2:], shown, strict=True):
        assert output in command(home, *arguments, expect=int(arguments[0] == "gate")).stdout
    [query] = re.findall("```sql tags\n(.*?)```", PAGE, re.DOTALL)
    weakest = next(row for row in published(home, query) if row["model"].startswith("sim/"))
    assert (weakest["model"], weakest["tag_value"]) == ("sim/birch", "de")
