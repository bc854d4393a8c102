"""`whatif` and `diff`, over one history of builds. Expected figures are worked out by hand."""

import json
import shutil
import subprocess
import sys

import pytest

from scorehouse import Warehouse
from scorehouse.errors import UsageError
from scorehouse.store.home import Home
from scorehouse.store.lock import exclusive
from support.awkward import write_policy
from support.made_up import JUDGE_DIMENSIONS, council, judgement, scored
from support.warehouses import command, published, write_lines

AS_OF, LATER = "2026-01-03T00:00:00Z", "2026-01-20T00:00:00Z"
ACCURACY_ONLY = {
    "rubric_weights.csv": "rubric,dimension,weight\ndefault,accuracy,1\n",
    "judge_weights.csv": "rubric,dimension,weight\ndefault,correctness,1\n",
    "metrics.csv": "metric,suite_id,direction,scale_min,scale_max\ntoxicity,,lower,,\n",
}
SHORT_HISTORY = {
    "scoring_parameters.csv": "name,value\nhistory_recent_builds,2\nhistory_daily_days,0\n"
}
KEY = ("board", "time_window", "category", "model")


def evaluation(accuracy, rest):
    others = ("relevance", "completeness", "conciseness", "clarity")
    return {"accuracy": accuracy, **dict.fromkeys(others, rest)}


def toxicity(model, value, prompt="v1"):
    run = {"run_id": prompt, "model_id": model, "variant": {"prompt": prompt}}
    return scored("c1", value, metric="toxicity", **run)


# By default m1 scores 7.70 and m2 8.65, and e1 7.00 (B-). On accuracy alone: 9, 8, and 10 (A+).
RECORDS = [
    council(
        "q1",
        timestamp="2026-01-02T00:00:00Z",
        category="coding",
        reviews=[{"reviewer": "r", "evaluations": {"A": evaluation(9, 7), "B": evaluation(8, 9)}}],
    ),
    judgement("e1", model="m1", scores=dict.fromkeys(JUDGE_DIMENSIONS, 6) | {"correctness": 10}),
    judgement("e2", 8, model="m2"),
    # It shares no skill with m1 and m2. Its 9.00 falls to 6.00 on accuracy alone, past them both.
    judgement(
        "e0",
        model="apart",
        skill="other",
        scores=dict.fromkeys(JUDGE_DIMENSIONS, 10) | {"correctness": 6},
    ),
    toxicity("mild", 2),
    toxicity("rude", 5),
]


def rows_of(home, *arguments):
    return json.loads(command(home, *arguments, "--format", "json").stdout)


def pooled(rows, board, window="all"):
    here = (board, window, "(all)")
    return {row["model"]: row for row in rows if tuple(map(row.get, KEY[:3])) == here}


def later_copy(home, tmp_path_factory):
    return shutil.copytree(home, tmp_path_factory.mktemp("changes") / "home")


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    return write_policy(tmp_path_factory.mktemp("trial") / "policy", ACCURACY_ONLY)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Build 1, with a setting that no file remembers."""
    home = tmp_path_factory.mktemp("changes") / "home"
    write_lines(home / "inbox" / "first.jsonl", RECORDS)
    Warehouse(home).refresh(settings={"as_of": AS_OF, "hybrid_alpha": 0.25})
    return home


@pytest.fixture(scope="module")
def second(first, tmp_path_factory):
    """Build 2 fails on its policy. Build 3 has the policy and setting that `trial` tries."""
    home = later_copy(first, tmp_path_factory)
    command(home, "refresh", "--set", "hybrid_alpha=7", expect=2)
    write_policy(home / "policy", ACCURACY_ONLY)
    settings = {"as_of": AS_OF, "hybrid_alpha": 0.25, "self_vote_slots": "close"}
    assert Warehouse(home).refresh(settings=settings).is_empty()  # it lands nothing
    return home


@pytest.fixture(scope="module")
def third(second, tmp_path_factory):
    """Build 4 has a new model, a second prompt and a later `as_of`, and lets build 1 expire."""
    home = later_copy(second, tmp_path_factory)
    write_policy(home / "policy", SHORT_HISTORY)
    more = [judgement("e3", 9, model="m\x1b[31m3"), toxicity("mild", 9, "v2")]
    write_lines(home / "inbox" / "more.jsonl", more)
    Warehouse(home).refresh(settings={"as_of": LATER, "self_vote_slots": "close"})
    return home


@pytest.fixture(scope="module")
def trial(first, policy):
    files = [first / "scorehouse.duckdb", first / "raw.duckdb"]
    before = [path.read_bytes() for path in files]
    (first / "build" / "whatif-killed").mkdir()
    with exclusive(Home(first / "build" / "whatif-running")):
        done = command(
            first,
            *("whatif", "--policy", policy.name, "--set", "self_vote_slots=close"),
            *("--all", "--format", "json"),
            cwd=policy.parent,
        )
    return done, before == [path.read_bytes() for path in files]


def test_whatif_shows_whose_rank_and_grade_move(trial):
    rows = json.loads(trial[0].stdout)
    m1, m2 = (pooled(rows, "rubric")[model] for model in ("m1", "m2"))
    assert (m1["change"], m1["old_rank"], m1["new_rank"], m1["rank_change"]) == ("rose", 2, 1, 1)
    assert (m2["change"], m2["rank_change"]) == ("fell", -1)
    assert (m1["old_score"], m1["new_score"], m2["old_score"]) == pytest.approx((7.7, 9, 8.65))
    assert pooled(rows, "judge")["m1"]["new_grade"] == "A+"
    regraded = [
        (r["evaluation_id"], r["old_grade"], r["new_grade"]) for r in rows if r["evaluation_id"]
    ]
    assert regraded == [("e0", "A", "C"), ("e1", "B-", "A+")]


def test_whatif_shows_the_ranks_that_a_direction_would_give(trial):
    rows = [row for row in json.loads(trial[0].stdout) if row["board"] == "metrics"]
    assert [(r["model"], r["change"], r["old_rank"], r["new_rank"]) for r in rows] == [
        ("mild", "ranked", None, 1),
        ("rude", "ranked", None, 2),
    ]
    assert "metrics.csv toxicity: added as lower" in trial[0].stderr


def test_whatif_tries_only_what_it_is_given_at_the_published_as_of(trial):
    said = trial[0].stderr
    assert "rubric_weights.csv default accuracy: 0.35 to 1" in said
    assert "setting self_vote_slots: keep to close" in said
    assert "as of 2026-01-03 00:00" in said
    assert "hybrid_alpha" not in said
    assert "warning" not in said


def test_whatif_equals_a_real_refresh(trial, second):
    tried = {
        tuple(map(row.get, KEY)): (row["new_rank"], row["new_score"], row["new_grade"])
        for row in json.loads(trial[0].stdout)
        if row["board"] != "evaluations"
    }
    assert tried == {
        tuple(map(row.get, KEY)): (row["final_rank"], row["score"], row["grade"])
        for row in published(second, "from marts.leaderboards")
    }


def test_whatif_leaves_the_warehouse_alone(trial, first):
    assert trial[1], "the published or the raw file changed"
    assert Warehouse(first).sql("from raw.builds", raw=True)["build_id"].to_list() == [1]
    assert [path.name for path in first.glob("build/whatif-*")] == ["whatif-running"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to try"),
        (["--policy", "nowhere"], "nowhere: no such folder"),
        (["--policy", "."], "holds no policy file"),
        (["--policy", "bad"], "rubric_weights.csv, row 2"),
        (["--set", "safety_gait=true"], "did you mean safety_gate?"),
        (["--set", "safety_gate=true", "--window", "8d"], "no window is called '8d'"),
        (["--set", "safety_gate=true", "--category", "codin"], "did you mean coding?"),
    ],
)
def test_whatif_refuses_before_it_builds(first, tmp_path, arguments, message):
    write_policy(tmp_path / "bad", {"rubric_weights.csv": "rubric,dimension,weight\ndefault,x,0.5"})
    done = command(first, "whatif", *arguments, expect=2, cwd=tmp_path)
    assert message in done.stderr
    assert "building" not in done.stderr


def test_whatif_waits_for_no_refresh(first):
    with exclusive(Home(first)):
        command(first, "whatif", "--set", "safety_gate=true", expect=3)


def test_a_policy_change_rescores_history_and_keeps_the_old_scores(first, second):
    score = "select final_score::double as score from marts.rubric_scores where model = 'm1'"
    assert [published(home, score) for home in (first, second)] == [
        [{"score": 7.7}],
        [{"score": 9}],
    ]
    builds = published(
        second,
        "select count(distinct policy_hash) as policies, count(distinct score) as scores "
        "from marts.leaderboard_history inner join audit.builds using (build_id) "
        "where board = 'rubric' and model = 'm1'",
    )
    assert builds == [{"policies": 2, "scores": 2}]


def causes(rows):
    return {(r["policy_changed"], r["data_changed"], r["window_changed"]) for r in rows}


def test_diff_names_the_policy_that_moved_a_rank(second):
    rows = rows_of(second, "diff", "1", "3")
    assert rows == rows_of(second, "diff", "previous", "latest")
    assert causes(rows) == {(True, False, False)}
    assert {m: r["rank_change"] for m, r in pooled(rows, "council").items()} == {"m1": 1, "m2": -1}
    assert pooled(rows_of(second, "diff", "3", "1"), "council")["m1"]["change"] == "fell"
    text = " ".join(command(second, "diff", "--category", "(all)").stdout.split())
    assert "rubric (all) 30d 7d 90d all m1 rose 1 2 to 1 7.700 to 9.000" in text
    assert "judge_weights.csv default safety: removed" in text
    assert "Data: unchanged. Window: unchanged." in text


def test_passing_a_model_of_another_group_is_no_move(trial, second):
    both = {"regraded": json.loads(trial[0].stdout), "rescored": rows_of(second, "diff", "--all")}
    for change, rows in both.items():
        assert {
            model: (row["comparison_group"], row["old_group_rank"], row["new_group_rank"])
            for model, row in pooled(rows, "judge").items()
        } == {"m1": (1, 2, 1), "m2": (1, 1, 2), "apart": (2, 1, 1)}
        apart = pooled(rows, "judge")["apart"]
        assert (apart["change"], apart["old_rank"], apart["new_rank"]) == (change, 1, 3)
    assert "On judge, each comparison group is ranked apart." in trial[0].stderr


def test_diff_shows_who_entered_and_left(third):
    rows = Warehouse(third).diff(3, 4).to_dicts()
    assert causes(rows) == {(True, True, True)}
    changes = {model: row["change"] for model, row in pooled(rows, "judge").items()}
    assert changes == {"m\x1b[31m3": "entered", "m2": "fell"}
    assert {row["change"] for row in rows if row["time_window"] == "7d"} == {"left"}
    text = command(third, "diff").stdout
    assert "new or corrected records between the two: 2." in text
    assert "2026-01-03 00:00:00 to 2026-01-20 00:00:00" in text
    assert r"m\x1b[31m3" in text and "\x1b" not in text


def test_a_rename_by_splitting_is_no_change_of_leader(third):
    rows = Warehouse(third).diff(category="s", with_unmoved=True)
    assert rows.select("old_model", "model", "change", "old_rank", "new_rank").rows() == [
        ("mild", "mild [prompt=v1]", "renamed", 1, 1),
        ("rude", "rude", "unchanged", 2, 2),
        (None, "mild [prompt=v2]", "entered", None, 3),
    ]
    assert "mild is now mild [prompt=v1]" in command(third, "diff").stdout
    back = Warehouse(third).diff(4, 3, category="s:toxicity")
    assert back.select("model", "change").rows() == [("mild [prompt=v2]", "merged")]


def test_passing_a_leader_that_one_council_made_is_no_change_of_leader(second):
    done = command(second, "diff", "--fail-on", "leader-change")
    assert done.stdout.startswith("PASS") and "2 to 1" in done.stdout


def test_diff_is_never_silently_empty(third):
    assert "Nothing moves" in command(third, "diff", "4", "4").stdout
    done = command(third, "diff", "--window", "all", "--category", "coding", "--format", "json")
    assert json.loads(done.stdout) == []
    assert "Moves in other windows or categories" in done.stderr
    unmoved = Warehouse(third).diff(window="all", category="coding", with_unmoved=True)
    assert unmoved["change"].to_list() == ["unchanged"] * 4


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (1, "build 1 have expired; the next that is kept is build 3"),
        (2, "it failed: .*hybrid_alpha"),
        (5, "no build 5 has been published; the latest is 4"),
        (10**30, "has been published; the latest is 4"),
        ("1 or 1", "a build is a number, latest or previous"),
    ],
)
def test_diff_refuses_a_build_without_leaderboards(third, build, message):
    with pytest.raises(UsageError, match=message):
        Warehouse(third).diff(build)


def test_diff_needs_two_builds(first):
    assert "no previous build" in command(first, "diff", expect=2).stderr


@pytest.mark.parametrize("arguments", [["diff"], ["explain", "m1"], ["explain", "e1"]])
def test_reading_commands_start_without_dbt_or_polars(second, arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "scorehouse", *arguments, "--home", second],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "duckdb" in imported
    assert not imported & {"dbt", "polars"}
