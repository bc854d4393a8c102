"""`gate`, `compare` and `simulate`, and the story that the demo's records tell."""

import json
from datetime import datetime, timedelta

import pytest
from pytest import approx

from scorehouse import Warehouse
from scorehouse.errors import UsageError
from scorehouse.simulation import (
    DEMO_BASELINE_RUN,
    DEMO_EVALUATION_ID,
    DEMO_EVENT_ID,
    DEMO_REGRESSED_RUN,
)
from support.warehouses import command, published, write_lines

NOW = datetime(2026, 6, 1)
ODD_SUITE = "a|<b>"
OUTCOMES = {"P": "pass", "F": "fail", "E": "error"}


def run(run_id, days_ago, suites, model="ours"):
    """Each suite is a string with one letter for each case: Pass, Fail or Error."""
    return [
        {
            "run_id": run_id,
            "model_id": model,
            "suite_id": suite,
            "case_id": f"c{number:02}",
            "classification": OUTCOMES[mark],
            "timestamp_utc": (NOW - timedelta(days=days_ago)).isoformat(),
        }
        for suite, marks in suites.items()
        for number, mark in enumerate(marks)
    ]


def load_share(warehouse):
    good = {"api": "P" * 50, ODD_SUITE: "P" * 45 + "F" * 5}
    retries = [
        record | {"attempt": 2} for record in run("retried", 190, {"api": "P" * 20}, "retrier")
    ]
    records = [
        *run("base", 209, good),
        *run("smoke", 208, {"api": "PPP"}),
        *run("same", 207, good | {"api": "F" + "P" * 49}),
        *run("worse", 206, good | {ODD_SUITE: "F" * 15 + "P" * 31 + "F" * 4}),
        *run("erring", 205, good | {"api": "E" * 25 + "P" * 25}),
        *run("short", 204, {"api": "P" * 50}),
        *run("theirs", 203, good, "other"),
        *run("both", 202, good, "ours"),
        *run("both", 202, good | {"api": "F" * 50}, "other"),
        *run("retried", 190, good | {"api": "E" * 20 + "P" * 30}, "retrier"),
        *retries,
    ]
    warehouse.load(write_lines(warehouse.home / "runs.jsonl", records))


@pytest.fixture
def home(figures_home):
    return figures_home


@pytest.fixture
def demo_home(demo):
    return demo[0]


def gate(home, baseline, candidate, *flags, expect):
    return command(
        home, "gate", "--baseline", baseline, "--candidate", candidate, *flags, expect=expect
    )


@pytest.mark.parametrize(
    ("candidate", "flags", "status", "words"),
    [
        ("same", [], 0, "smallest overall drop that it could have caught"),
        ("worse", [], 1, "15 worse, 1 better"),
        ("erring", [], 4, "In api, errors could explain the drop"),
        ("short", [], 4, f"In {ODD_SUITE}, the candidate lacks 50"),
        ("same", ["--min-score", "0.95"], 1, "0.940 is below the floor of 0.95"),
        ("same", ["--non-inferior", "--margin", "0.02"], 4, "is not ruled out"),
    ],
)
def test_the_gate_exits_by_its_outcome_and_says_why(home, candidate, flags, status, words):
    assert words in gate(home, "base", candidate, *flags, expect=status).stdout


def test_json_names_every_flipped_case(home):
    done = gate(home, "base", "worse", "--format", "json", expect=1)
    overall, api, odd = json.loads(done.stdout)
    assert (overall["suite_id"], overall["outcome"]) == ("(all)", "fail")
    assert (overall["baseline_score"], overall["difference"]) == approx((0.95, -0.14))
    assert odd["worse_cases"] == [f"c{number:02}" for number in range(15)]
    assert (odd["better_cases"], api["finding"]) == (["c45"], "ok")


def test_markdown_keeps_a_suites_name_as_text(home):
    text = gate(home, "base", "worse", "--format", "markdown", expect=1).stdout
    assert r"| a\|\<b\> | c00 |" in text
    assert ODD_SUITE not in text


@pytest.mark.parametrize(
    ("baseline", "candidate", "options", "outcome"),
    [
        ("base", "worse", {"margin": 0.25}, "pass"),
        ("base", "same", {"margin": 0.15, "non_inferior": True}, "pass"),
        ("base", "theirs", {}, "pass"),
        ("base", "retried", {}, "inconclusive"),
        ("base", "retried", {"margin": 0.2}, "pass"),
        ("base", "both", {}, "pass"),
        ("previous", "both", {"model": "other"}, "fail"),
        ("both", "theirs", {"model": "ours"}, "inconclusive"),
    ],
)
def test_gates_from_python(home, baseline, candidate, options, outcome):
    assert set(Warehouse(home).gate(baseline, candidate, **options)["outcome"]) == {outcome}


def test_previous_passes_over_a_smoke_test(home):
    assert Warehouse(home).gate("previous", "same")["baseline_run"][0] == "base"
    assert Warehouse(home).gate("previous", "worse")["baseline_run"][0] == "same"


@pytest.mark.parametrize(
    ("baseline", "candidate", "options", "words"),
    [
        ("base", "wrose", {}, "did you mean worse"),
        ("previous", "base", {}, "no run before"),
        ("previous", "both", {}, "choose one with --model"),
        ("base", "same", {"model": "nobody"}, "no model in the baseline run"),
        ("base", "same", {"margin": 5}, "--margin is a share"),
        ("base", "same", {"min_score": float("nan")}, "--min-score is a share"),
    ],
)
def test_a_wrong_gate_says_what_to_do(home, baseline, candidate, options, words):
    with pytest.raises(UsageError, match=words):
        Warehouse(home).gate(baseline, candidate, **options)


def test_compare_prints_the_mart_in_the_order_asked(demo_home):
    rows = json.loads(
        command(demo_home, "compare", "sim/elm", "sim/alder", "--format", "json").stdout
    )
    assert [row["board"] for row in rows] == ["council", "rubric", "suites", "judge"]
    for row in rows:
        (mart,) = published(
            demo_home,
            "from marts.model_comparisons where board = ? and time_window = '30d' "
            "and category = '(all)' and model_a = 'sim/alder' and model_b = 'sim/elm'",
            [row["board"]],
        )
        assert (row["difference"], row["ci_low"]) == (-mart["difference"], -mart["ci_high"])
        assert (mart["verdict"], row["verdict"]) == ("a_better", "b_better")
        assert row["score_a"] < row["score_b"] and row["more_items_needed"] == 0
        assert row["mean_cost_usd_a"] < row["mean_cost_usd_b"]
        assert row["p50_latency_ms_a"] < row["p95_latency_ms_a"]
        assert len(row["largest_differences"]) == 5


def test_compare_finds_the_events_where_two_models_differ_most(demo_home):
    options = {"board": "rubric", "window": "7d", "category": "coding"}
    (row,) = Warehouse(demo_home).compare("sim/alder", "sim/birch", **options).to_dicts()
    [build] = published(demo_home, "select as_of from audit.builds")
    scores = {}
    for result in published(demo_home, "from marts.council_results where category = 'coding'"):
        if result["recorded_at"] > build["as_of"] - timedelta(days=7):
            scores.setdefault(result["event_id"], {})[result["model"]] = result["mean_score"]
    gaps = {
        event: abs(by_model["sim/alder"] - by_model["sim/birch"])
        for event, by_model in scores.items()
        if by_model.get("sim/alder") and by_model.get("sim/birch")
    }
    assert row["shared_count"] == len(gaps)
    largest = sorted(gaps, key=gaps.get, reverse=True)[:5]
    assert [item["item"] for item in row["largest_differences"]] == largest


def test_compare_says_what_would_settle_a_tie(demo_home):
    text = command(demo_home, "compare", "sim/alder", "sim/birch", "--board", "council").stdout
    assert "undecided" in text and "more events would settle it" in text


def test_compare_falls_back_to_all_time_unless_a_window_is_named(home):
    assert Warehouse(home).compare("ours", "other")["time_window"].to_list() == ["all"]
    assert (
        "--window all"
        in command(home, "compare", "ours", "other", "--window", "7d", expect=2).stderr
    )


@pytest.mark.parametrize(
    ("models", "words"),
    [(("alder", "sim/elm"), "did you mean sim/alder"), (("sim/elm", "sim/elm"), "two different")],
)
def test_compare_refuses_wrong_names(demo_home, models, words):
    with pytest.raises(UsageError, match=words):
        Warehouse(demo_home).compare(*models)


@pytest.mark.parametrize("window", ["30d", "all"])
@pytest.mark.parametrize("board", ["council", "rubric"])
def test_the_demo_has_two_leaders_tied_and_clear_of_the_rest(demo_home, board, window):
    rows = Warehouse(demo_home).leaderboard(board, window)
    assert rows["rank_best", "rank_worst"].rows()[:2] == [(1, 2), (1, 2)]
    assert rows["rank_best"][2] == 3


def test_the_demo_tells_the_rest_of_its_story(demo_home):
    sql = Warehouse(demo_home).sql
    capped = "from marts.rubric_scores where event_id = ? and base_score > 7 and final_score = 4"
    assert set(sql(capped, [DEMO_EVENT_ID])["model"]) == {"sim/cedar"}
    vain = sql("from marts.reviewer_audit where self_preference_ci_low > 0")
    assert vain["reviewer"].to_list() == ["sim/elm"]
    flagged = sql("from marts.judge_scores where evaluation_id = ?", [DEMO_EVALUATION_ID])
    assert flagged["deduction", "bonus", "is_anomalous"].row(0) == (1.5, 0.25, True)
    regressed = Warehouse(demo_home).gate("previous", DEMO_REGRESSED_RUN)
    assert regressed["outcome", "baseline_run"].row(0) == ("fail", DEMO_BASELINE_RUN)
    assert sorted(sql("from audit.problems")["severity"]) == ["rejected", "repaired"]


def test_simulate_writes_records_that_all_load(tmp_path):
    out, truth = tmp_path / "sim.jsonl.gz", tmp_path / "truth.json"
    flags = ["--events", 12, "--models", 7, "--no-biases", "--harshness", 2]
    command(tmp_path, "simulate", "--out", out, "--truth", truth, *flags)
    known = json.loads(truth.read_text())
    assert (len(known["skills"]), list(known["biases"])) == (7, ["harshness"])
    loads = Warehouse(tmp_path / "home").load(out)
    assert loads["records_accepted"].to_list() == [12 + 1500 + 150]


def test_simulate_refuses_a_path_that_cannot_be_written(tmp_path):
    assert "cannot write" in command(tmp_path, "simulate", "--out", tmp_path, expect=2).stderr
