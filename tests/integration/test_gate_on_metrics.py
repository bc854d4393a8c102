"""`gate` and `compare` on scores, variants and clusters. All the runs are in one build."""

import csv
import io
import json
import random
from statistics import fmean

import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from scorehouse import Warehouse
from scorehouse.errors import UsageError
from support.warehouses import command, write_lines

POLICY = "metric,suite_id,direction,scale_min,scale_max\nwer,,lower,,\nstars,,higher,1,5\n"
LONG = "accounts/some-long-organisation/models/a-model-with-a-very-long-name-instruct-2026-06-01"

_dice = random.Random(7)


def about(middle, spread, count=30):
    return [round(middle + _dice.uniform(-spread, spread), 4) for _ in range(count)]


def passes(count, of=30):
    return [1] * count + [0] * (of - count)


def run(run_id, model, day, suite, metrics, clustered_by=None, finished=True, **more):
    time = f"2026-06-{day:02}T00:00:00Z"
    if not finished:
        more["log"] = {"of": run_id, "written_at": time, "finished": False}
    return [
        {"run_id": run_id, "model_id": model, "suite_id": suite, "case_id": f"q{case:02}"}
        | {"timestamp": time, **more}
        | ({"cluster": f"p{case // clustered_by}"} if clustered_by else {})
        | (
            {"kind": "case", "classification": "pass" if value else "fail"}
            if metric == "cases"
            else {"kind": "score", "metric": metric}
            | ({"error": "timed out"} if value is None else {"value": value})
        )
        for metric, values in metrics.items()
        for case, value in enumerate(values)
    ]


def without(metrics, name):
    return {metric: values for metric, values in metrics.items() if metric != name}


GOOD = {
    "match": passes(27),
    "f1": about(0.8, 0.1),
    "stars": [_dice.randint(3, 5) for _ in range(30)],
    "wer": about(12, 3),
    "toxicity": about(0.4, 0.1),
}
RIVAL = {
    "match": passes(20),
    "f1": [None, None, *about(0.76, 0.1, 28)],
    "stars": [_dice.randint(2, 5) for _ in range(30)],
    "wer": about(9, 3),
    "toxicity": about(0.1, 0.1),
}
SLURRED = [value + change for value, change in zip(GOOD["wer"], about(2, 1), strict=True)]
HIGH, LOW = about(0.94, 0.04), about(0.55, 0.04)
SCORERS = ("exact", "includes", "match", "same")
PASSAGES = [1] * 20 + [0] * 40
OUTAGE = {name: [None] * 13 + values[13:] for name, values in GOOD.items()}


def prompts(run_id, day, **passed):
    return [
        record
        for name, count in passed.items()
        for record in run(run_id, "grid", day, "grid", {"cases": passes(count)}, variant=name)
    ]


RECORDS = [
    *run("good", "m", 20, "five", GOOD, grader="judge-1", cost_usd=0.01),
    *run("slurred", "m", 2, "five", GOOD | {"wer": SLURRED}, grader="judge-1"),
    *run("milder", "m", 3, "five", GOOD | {"toxicity": RIVAL["toxicity"]}, grader="judge-2"),
    *run("starless", "m", 4, "five", without(GOOD, "stars")),
    *run("outage", "m", 5, "five", OUTAGE),
    *run("cancelled", "m", 21, "five", GOOD, finished=False),
    *run("rival", LONG, 20, "five", RIVAL, grader="judge-2", cost_usd=0.02),
    *run("lacking", "terse", 20, "five", without(GOOD, "stars")),
    *run("high", "p", 1, "night", {"quality": HIGH}, variant={"prompt": "v1"}),
    *run("low", "p", 2, "night", {"quality": LOW}, variant={"prompt": "v2"}),
    *run("high-again", "p", 3, "night", {"quality": HIGH}, variant={"prompt": "v1"}),
    *run("four-a", "a", 1, "four", dict.fromkeys(SCORERS, passes(28))),
    *run("four-b", "b", 1, "four", dict.fromkeys(SCORERS, passes(24))),
    *run("two-a", "a2", 1, "two", {"exact": passes(28), "match": passes(24)}),
    *run("two-b", "b2", 1, "two", {"exact": passes(24), "match": passes(26)}),
    *run("one-a", "a1", 1, "one", {"exact": passes(28)}),
    *run("one-b", "b1", 1, "one", {"exact": passes(24)}),
    *run("ash-1", "ash", 1, "reading", {"grade": PASSAGES}, clustered_by=10),
    *run("elm-1", "elm", 1, "reading", {"grade": [0] * 60}, clustered_by=10),
    *prompts("grid-1", 1, careful=29, terse=15),
    *prompts("grid-2", 2, careful=29, terse=3),
    *prompts("grid-3", 3, careful=29, brief=15),
    *prompts("grid-4", 4, careful=29, brief=15, third=29),
    *run("foo-1", "foo", 1, "foo", {"cases": passes(30), "tone": HIGH}),
    *run("foo-2", "bar", 2, "foo", {"cases": passes(30), "tone": LOW}),
    *run("rate-only", "v", 1, "mixed", {"tone": HIGH}),
    *run("with-cases", "v", 2, "mixed", {"cases": passes(30), "tone": LOW}),
    *run("as-cases", "u", 1, "upgrade", {"cases": passes(28)}),
    *run("as-scores", "u", 2, "upgrade", {"match": passes(28)}),
    *run("stars-1", "s", 1, "stars", {"stars": GOOD["stars"]}),
    *run("stars-2", "s", 2, "stars", {"stars": GOOD["stars"]}),
    *run("(odd)'", "x|<y>", 1, "=odd", {"a'|<b>": GOOD["wer"], "z": GOOD["wer"]}),
    *run("odder", "x'", 2, "=odd", {"a'|<b>": RIVAL["wer"], "z": GOOD["wer"]}),
    *run("w1-1", "w1", 1, "named", {"cases": passes(20)}),
    *run("w2-1", "w2", 1, "named", {"cases": passes(20)}),
    *run("gaps-1", "g1", 1, "gaps", {"pass": [None] * 12 + passes(17, 18)}),
    *run("gaps-2", "g2", 1, "gaps", {"pass": passes(28)}),
    *run("both-1", "h1", 1, "both", {"pass": passes(29), "f1": HIGH}),
    *run("both-2", "h2", 1, "both", {"pass": passes(5), "f1": HIGH}),
    *run(None, "w1", 1, "runless", {"pass": passes(29)}),
    *run(None, "w2", 1, "runless", {"pass": passes(5)}),
    {"kind": "score", "model_id": "rolling", "case_id": "q", "metric": "f1", "value": 1},
]


def load_share(warehouse):
    write_lines(warehouse.home / "policy" / "metrics.csv", POLICY.splitlines())
    loads = warehouse.load(write_lines(warehouse.home / "gated.jsonl", RECORDS))
    assert loads["records_accepted"].to_list() == [len(RECORDS)]


@pytest.fixture
def home(figures_home):
    return figures_home


def gate(home, baseline, candidate, **options):
    rows = Warehouse(home).gate(baseline, candidate, **options).to_dicts()
    return {row["suite_id"]: row for row in rows}


def said(home, baseline, candidate, *flags, expect):
    runs = ("--baseline", baseline, "--candidate", candidate)
    return command(home, "gate", *runs, *flags, expect=expect).stdout


def compare(home, a, b, **options):
    return {row["category"]: row for row in Warehouse(home).compare(a, b, **options).to_dicts()}


def findings(rows):
    return {name: row["finding"] for name, row in rows.items() if row["finding"] != "ok"}


def test_the_gate_tests_every_metric_once_as_one_family(home):
    rows = gate(home, "good", "rival")
    assert list(rows) == ["(all)", *(f"five:{name}" for name in sorted(GOOD))]
    assert [row["p_adjusted"] for row in rows.values()] == approx(
        multipletests([row["p_value"] for row in rows.values()], method="holm")[1]
    )
    stars = stats.ttest_rel(RIVAL["stars"], GOOD["stars"])
    assert rows["five:stars"]["p_value"] == approx(stars.pvalue)
    assert rows["five:wer"]["difference"] == approx(fmean(RIVAL["wer"]) - fmean(GOOD["wer"]))
    assert (rows["five:wer"]["p_value"], rows["five:wer"]["direction"]) == (1, "lower")
    assert rows["(all)"]["baseline_score"] == approx((0.9 + fmean(GOOD["f1"])) / 2)
    assert (rows["(all)"]["shared_count"], rows["(all)"]["error_count"]) == (30, 2)


def test_a_fall_in_a_graded_rate_fails(home):
    rows = gate(home, "high", "low")
    assert findings(rows) == {"(all)": "regressed", "night": "regressed"}
    assert rows["night"]["candidate_score"] == approx(fmean(LOW))
    assert rows["night"]["what_differs"] == ["prompt: v1 against v2"]


def test_a_metric_beside_cases_is_tested_and_the_cases_only_once(home):
    rows = gate(home, "foo-1", "foo-2")
    assert (list(rows), findings(rows)) == (["(all)", "foo", "foo:tone"], {"foo:tone": "regressed"})
    assert gate(home, "foo-1", "foo-2", margin=0.5)["foo:tone"]["outcome"] == "pass"


@pytest.mark.parametrize(
    ("candidate", "options", "found"),
    [
        ("slurred", {}, {"five:wer": "regressed"}),
        ("slurred", {"margin": 1}, {"five:wer": "regressed"}),
        ("slurred", {"metric": "wer", "margin": 3}, {}),
        ("slurred", {"metric": "five:wer", "margin": 3, "min_score": 20}, {}),
        ("slurred", {"metric": "wer", "margin": 3, "min_score": 10}, {"five:wer": "below_floor"}),
        ("slurred", {"metric": "f1", "min_score": 0.9}, {"(all)": "below_floor"}),
        ("milder", {}, {"five:toxicity": "unknown_direction"}),
        ("starless", {}, {"five:stars": "missing_cases"}),
    ],
)
def test_each_metric_is_gated_in_its_own_direction_and_units(home, candidate, options, found):
    assert findings(gate(home, "good", candidate, **options)) == found


def test_missing_values_and_unfinished_runs_are_inconclusive(home):
    for baseline, candidate, finding in [
        ("good", "outage", "errors"),
        ("good", "cancelled", "unfinished"),
        ("cancelled", "good", "unfinished"),
    ]:
        rows = gate(home, baseline, candidate).values()
        assert {(row["outcome"], row["finding"]) for row in rows} == {("inconclusive", finding)}


@pytest.mark.parametrize(
    ("candidate", "flags", "status", "words"),
    [
        ("milder", [], 4, ["toxicity,,lower,,", "grader of f1: judge-1 against judge-2"]),
        ("cancelled", [], 4, ["The candidate run is unfinished"]),
        ("slurred", ["--margin", "0.1"], 1, ["The margin is for rates", "The largest changes"]),
        ("good", ["--metric", "wer", "--min-score", "10"], 1, ["above the ceiling of 10"]),
    ],
)
def test_the_gate_says_why(home, candidate, flags, status, words):
    text = said(home, "good", candidate, *flags, expect=status)
    assert [each for each in words if each not in text] == []


def test_agreeing_scorers_are_the_evidence_of_one(home):
    four, one = gate(home, "four-a", "four-b")["(all)"], gate(home, "one-a", "one-b")["(all)"]
    assert (four["outcome"], four["shared_count"]) == ("pass", 30)
    assert four["p_value"] == approx(one["p_value"])
    assert {row["verdict"] for row in compare(home, "a", "b").values()} == {"undecided"}


def test_a_case_that_flips_in_several_metrics_counts_once(home):
    assert "flipped: 4 worse, 0 better." in said(home, "four-a", "four-b", expect=0)
    # q24 and q25 fall in one metric and rise in the other; q26 and q27 only fall.
    assert "flipped: 2 worse, 0 better, 2 both ways." in said(home, "two-a", "two-b", expect=0)


def test_a_cluster_is_one_draw(home):
    row = gate(home, "ash-1", "elm-1")["reading"]
    # Bonett and Price on six passages, two of them lost: one more is added each way.
    centre, variance = -2 / 8, (4 - 2**2 / 8) / 8**2
    assert row["p_value"] == approx(2 * stats.t.cdf(centre / variance**0.5, 5))
    assert (row["outcome"], row["shared_count"]) == ("pass", 60)


def test_previous_is_the_systems_last_run_else_its_models(home):
    assert gate(home, "previous", "low")["night"]["baseline_run"] == "high"
    assert gate(home, "previous", "high-again")["night"]["baseline_run"] == "high"


def matches(home, baseline, candidate, **options):
    rows = Warehouse(home).gate(baseline, candidate, **options).filter(suite_id="(all)")
    return set(rows["baseline_model", "candidate_model", "finding"].rows())


def test_every_variant_is_gated_against_its_own_past(home):
    assert matches(home, "previous", "grid-2") == {
        ("grid [careful]", "grid [careful]", "ok"),
        ("grid [terse]", "grid [terse]", "regressed"),
    }
    both, alone = (
        Warehouse(home).gate("grid-1", "grid-2", model=name)["p_adjusted"].min()
        for name in ("grid", "grid [terse]")
    )
    assert both == approx(2 * alone)


def test_a_new_variant_is_gated_against_the_one_that_it_replaces(home):
    assert ("grid [terse]", "grid [brief]", "ok") in matches(home, "grid-1", "grid-3")
    assert (None, "grid [third]", "too_few_cases") in matches(home, "grid-3", "grid-4")
    assert "--baseline-model" in said(home, "grid-3", "grid-4", expect=4)
    names = {"baseline_model": "grid [careful]", "model": "grid [brief]"}
    assert matches(home, "grid-4", "grid-4", **names) == {(*names.values(), "regressed")}


def test_a_suite_of_cases_is_paired_with_the_rate_of_that_name(home):
    row = gate(home, "previous", "as-scores")["upgrade"]
    assert (row["outcome"], row["shared_count"]) == ("pass", 30)
    assert row["what_differs"] == ["upgrade is pass in one run and match in the other"]


def test_a_rate_is_paired_with_itself_when_one_run_has_cases_beside_it(home):
    rows = gate(home, "rate-only", "with-cases")
    assert findings(rows) == {"mixed:tone": "regressed"}
    assert rows["mixed:tone"]["difference"] == approx(fmean(LOW) - fmean(HIGH))
    back = findings(gate(home, "with-cases", "rate-only"))
    assert back == {"(all)": "missing_cases", "mixed": "missing_cases"}
    assert compare(home, "rate-only", "with-cases")["mixed:tone"]["verdict"] == "a_better"


def test_runs_with_no_rate_have_no_mean_of_suites(home):
    assert list(gate(home, "previous", "stars-2")) == ["stars:stars"]
    assert said(home, "stars-1", "stars-2", expect=0).startswith("PASS")


@pytest.mark.parametrize(
    ("runs", "options", "words"),
    [
        (("good", "(none)"), {}, "scores with no run_id cannot be gated"),
        (("good", "slurred"), {"metric": "starz"}, "did you mean stars"),
        (("good", "slurred"), {"metric": "wer", "margin": -1}, "--margin is a size"),
        (("good", "slurred"), {"metric": "toxicity", "min_score": 1}, "toxicity,,lower"),
        (("stars-1", "stars-2"), {"min_score": 0.5}, "Add --metric"),
    ],
)
def test_a_gate_that_cannot_be_made_says_why(home, runs, options, words):
    with pytest.raises(UsageError, match=words):
        gate(home, *runs, **options)


def test_names_stay_text(home):
    text = said(home, "(odd)'", "odder", "--format", "markdown", expect=1)
    text += command(home, "compare", "x|<y>", "x'", "--format", "markdown").stdout
    assert r"| =odd:a'\|\<b\> |" in text
    assert "<b>" not in text and "<y>" not in text
    table = said(home, "(odd)'", "odder", "--format", "csv", "--metric", "a'|<b>", expect=1)
    assert [row["suite_id"] for row in csv.DictReader(io.StringIO(table))] == ["'=odd:a'|<b>"]


def test_compare_shows_every_metric_in_its_direction_as_one_family(home):
    rows = compare(home, "m", LONG)
    suites = rows.pop("(all)")
    assert (suites["board"], suites["missing_count_b"]) == ("suites", 2)
    assert [row["metric"] for row in rows.values()] == sorted(GOOD)
    assert [row["p_adjusted"] for row in rows.values()] == approx(
        multipletests([row["p_value"] for row in rows.values()], method="holm")[1]
    )
    wer, toxicity = rows["five:wer"], rows["five:toxicity"]
    assert wer["p_value"] == approx(stats.ttest_rel(GOOD["wer"], RIVAL["wer"]).pvalue)
    assert (wer["verdict"], wer["difference"] > 0) == ("b_better", True)
    gaps = [abs(a - b) for a, b in zip(GOOD["wer"], RIVAL["wer"], strict=True)]
    assert wer["largest_differences"][0]["item"] == f"q{gaps.index(max(gaps)):02}"
    assert wer["what_differs"] == ["grader of wer: judge-1 against judge-2"]
    assert (toxicity["verdict"], toxicity["p_adjusted"] < 0.001) == ("undecided", True)
    assert toxicity["how_to_settle"].endswith("toxicity,,lower,,")
    assert list(compare(home, "m", LONG, metric="stars")) == ["five:stars"]


def test_compare_shows_a_metric_called_pass_that_no_suite_stands_for(home):
    verdicts = {name: row["verdict"] for name, row in compare(home, "w1", "w2").items()}
    assert verdicts == {"(all)": "undecided", "runless:pass": "a_better"}


@pytest.mark.parametrize("names", [("h1", "h2"), ("both-1", "both-2")])
def test_compare_shows_a_rate_called_pass_beside_the_others(home, names):
    assert list(compare(home, *names)) == ["(all)", "both:f1", "both:pass"]


def test_compare_shows_nothing_twice(home):
    assert list(compare(home, "a1", "b1")) == ["(all)"]
    assert list(compare(home, "foo", "bar")) == ["(all)", "foo:tone"]
    assert list(compare(home, "foo", "bar", board="metrics")) == ["foo:pass", "foo:tone"]


@pytest.mark.parametrize(
    ("runs", "systems"),
    [
        (("good", "rival"), ("m", LONG)),
        (("four-b", "four-a"), ("b", "a")),
        (("ash-1", "elm-1"), ("ash", "elm")),
        (("foo-1", "foo-2"), ("foo", "bar")),
        (("gaps-1", "gaps-2"), ("g1", "g2")),
    ],
)
@pytest.mark.parametrize("board", [None, "metrics"])
def test_two_runs_are_compared_as_the_marts_compare_their_systems(home, runs, systems, board):
    of_runs, of_systems = (compare(home, *names, board=board) for names in (runs, systems))
    assert list(of_runs) == list(of_systems)
    figures = ("shared_count", "difference", "std_error", "ci_low", "ci_high", "p_value")
    for name, row in of_runs.items():
        for column in (*figures, "score_a", "score_b", "mean_cost_usd_a", "missing_count_b"):
            assert row[column] == approx(of_systems[name][column], abs=1e-7), (name, column)
        assert (row["run_a"], row["run_b"], row["time_window"]) == (*runs, None)


def test_two_runs_differ_most_where_an_error_cost_the_suite(home):
    rows = compare(home, "good", "outage")
    largest = rows["(all)"]["largest_differences"]
    assert [(each["score_a"], each["score_b"]) for each in largest] == [(1, 0)] * 5
    assert rows["five:match"]["largest_differences"] == []


def test_compare_takes_runs_that_do_not_stand(home):
    assert compare(home, "slurred", "good")["five:wer"]["verdict"] == "b_better"
    text = command(home, "compare", "grid-1", "grid-2", "--model", "grid [terse]").stdout
    assert "suites, (all): grid-1 is better." in text


def test_compare_takes_a_plain_name_as_its_latest_variant_and_names_the_others(home):
    [row] = compare(home, "p", "p [prompt=v2]").values()
    assert (row["model_a"], row["verdict"]) == ("p [prompt=v1]", "a_better")
    assert row["what_differs"] == ["prompt: v1 against v2"]
    text = command(home, "compare", "grid", "grid [terse]").stdout
    assert "Other variants: grid [brief] and grid [careful]" in text


def test_systems_with_nothing_in_common_are_not_called_tied(home):
    text = command(home, "compare", "a", "ash").stdout
    assert "no verdict" in text and "no suite in common" in text
    assert not any(word in text for word in ("undecided", "tied", "level"))


def test_compare_shows_what_is_missing_or_unfinished_and_shortens_only_tables(home):
    text = command(home, "compare", "m", LONG).stdout
    assert "2 of 30 missing" in text and "a newer run is unfinished" in text
    assert f"B is {LONG}" in text
    assert not any(LONG in line for line in text.splitlines() if line.startswith("figure"))
    rows = json.loads(command(home, "compare", "m", "terse", "--format", "json").stdout)
    [stars] = [row for row in rows if row["metric"] == "stars"]
    assert (stars["score_b"], stars["note"]) == (None, "terse has no scores of this metric")
    assert compare(home, "cancelled", "good")["(all)"]["caveats"] == ["cancelled: unfinished run."]


@pytest.mark.parametrize(
    ("names", "options", "words"),
    [
        (("good", "m"), {}, "name two of one kind"),
        (("good", "rivl"), {}, "did you mean rival"),
        (("grid-1", "grid-2"), {}, "choose one with --model"),
        (("good", "rival"), {"window": "7d"}, "runs have no window"),
        (("m", LONG), {"metric": "starz"}, "did you mean stars"),
        (("p", "p [prompt=v1]"), {}, r"other variants: p \[prompt=v2\]"),
    ],
)
def test_a_wrong_comparison_says_what_to_do(home, names, options, words):
    with pytest.raises(UsageError, match=words):
        compare(home, *names, **options)
