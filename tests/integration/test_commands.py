"""The commands on one small warehouse: their output, their exit status, and users' text."""

import csv
import io
import json
import re
import subprocess
import sys
from decimal import Decimal

import duckdb
import pytest
import yaml

from scorehouse import Warehouse
from support.made_up import case, council, judgement, scored
from support.warehouses import command, published, write_lines

HOSTILE = "=1+1|<b>\x1b[2J{{ 7 * 7 }}'; --"
AS_OF = ("--set", "as_of=2026-06-30")
SCORES = {"accuracy": 9, "relevance": 5, "completeness": 5, "conciseness": 5, "clarity": 5}
LONG = "accounts/a-team/models/an-experiment-with-a-long-name/checkpoint-2000"


def graded(model, metric, values, **more):
    """Scores of the suite `chat`. None is an error."""
    ids = {"model_id": model, "suite_id": "chat", "metric": metric, "run_id": "whole"}
    return [
        scored(f"c{number}", value, error=None if value is not None else "down", **ids | more)
        for number, value in enumerate(values)
    ]


def logged(run, day, finished):
    time = f"2026-01-0{day}"
    return {"run_id": run, "timestamp": time, "log": {"of": run, "finished": finished}}


# Two models meet only each other; and three systems have metrics of every kind.
APART = [{"label": "A", "model": "x1"}, {"label": "B", "model": "x2"}]
METRICS = [
    *graded(
        "big", "tone", [5, 4, 5, 4, 5, 4], cost_usd=0.02, latency_ms=1500, **logged("old", 1, True)
    ),
    *graded("big", "tone", [1] * 6, **logged("cut", 2, False)),
    *graded(LONG, "tone", [1, 2, 2, 1, None, None], **logged("only", 1, False)),
    *graded("down", "tone", [None]),
    *graded("big", "toxicity, max", [2e-7, 4e-7], **logged("old", 1, True)),
    *graded("big", HOSTILE, [3e200, 5e200], direction="lower", **logged("old", 1, True)),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("it's a {home}")
    reviews = [{"reviewer": "r", "evaluations": {"A": SCORES}}]
    records = [
        *(council(f"q{n}", "AB" if n % 2 else "BA", timestamp="2026-06-29") for n in range(6)),
        council("scored", reviews=reviews, category=HOSTILE),
        case("c1", model_id=HOSTILE, suite_id="(all)", timestamp_utc="2026-06-29"),
        judgement("e1", 9, timestamp="2026-05-01"),
        *(council(f"x{n}", responses=APART, timestamp="2026-06-29") for n in range(2)),
        *METRICS,
        "{broken",
    ]
    write_lines(folder / "home" / "policy" / "model_aliases.csv", ["alias,model", "{{ x }}',y"])
    path = write_lines(folder / "log.jsonl", records)
    command(folder / "home", "refresh", path, *AS_OF, env={"TZ": "Pacific/Kiritimati"})
    return folder / "home"


def test_a_leaderboard_shows_intervals_and_says_when_the_leaders_are_tied(home):
    shown = command(home, "leaderboard", "council").stdout

    assert "0.000 to 1.000  1-2" in shown
    assert "m1 and m2 are statistically tied" in shown
    rows = json.loads(command(home, "leaderboard", "council", "--format", "json").stdout)
    assert [(r["model"], r["normalized_borda"], r["final_rank"]) for r in rows] == [
        ("x1", 1, 1),
        ("m1", 0.5, 2),
        ("m2", 0.5, 2),
        ("x2", 0, 4),
    ]
    assert Warehouse(home).leaderboard("council")["appearances"].to_list() == [2, 6, 6, 2]


def words(home, *arguments):
    return " ".join(command(home, *arguments).stdout.split())


def test_models_that_never_met_are_ranked_apart_and_never_called_tied(home):
    _, first, second = words(home, "leaderboard", "council").split("-- Group ")

    assert first.startswith("1 of 2, on the category uncategorized")
    assert "1 m1 0.500" in first and "1 m2 0.500" in first and "x1" not in first
    assert "1 x1 1.000" in second and "2 x2 0.000" in second and "m1" not in second
    assert "The 2 groups never met" in second


def test_the_metrics_board_sets_systems_against_metrics(home):
    shown = words(home, "leaderboard", "metrics", "--category", "chat")

    assert shown.startswith("The window 30d is empty, so this is the window all. -- Suite chat")
    assert "(lower is better) tone toxicity, max (direction unknown)" in shown
    assert "big 4e+200 (1) 4.500 (1) 3e-07 (" in shown
    assert "down none" in shown
    assert shown.endswith('"toxicity, max",,lower,,')
    assert "tied" not in shown and "\x1b" not in shown


def test_one_metric_shows_cost_latency_and_what_each_row_lacks(home):
    shown = words(home, "leaderboard", "metrics", "--metric", "tone", "--window", "all")

    # 4.5 with a standard error of sqrt(0.3 / 6), and t = 2.571.
    assert "1 big 4.500 3.925 to 5.075 1 6 $0.020 1,500 ms a newer run is unfinished" in shown
    assert "2 accounts/a-team/models...heckpoint-2000 1.500" in shown
    assert "4 2 of 6 missing; unfinished run" in shown
    assert "establishes its lead over every other model that has a score." in shown


def test_programs_get_the_metric_marts_rows_in_the_window_that_they_asked_for(home):
    arguments = ("leaderboard", "metrics", "--metric", "tone", "--format", "json")
    rows = json.loads(command(home, *arguments, "--window", "all").stdout)

    expected = [("big", 4.5, 1), (LONG, 1.5, 2), ("down", None, None)]
    assert [(row["model"], row["score"], row["final_rank"]) for row in rows] == expected
    frame = Warehouse(home).leaderboard("metrics", "all", "chat:tone")
    assert frame.select("model", "score", "final_rank").rows() == expected
    assert json.loads(command(home, *arguments).stdout) == []
    assert Warehouse(home).leaderboard("metrics", metric="tone").is_empty()


def test_the_report_keeps_groups_apart_and_has_the_metrics(home, tmp_path):
    page = Warehouse(home).report(tmp_path / "report.html").read_text("utf-8")
    text = " ".join(re.sub(r"<[^>]*>", " ", page).split())

    assert "no single model ranks first" in text
    assert re.search(r"Group 1 of 2.*? 1 m1 .*? 1 m2 .*?Group 2 of 2.*? 1 x1 .*? 2 x2 ", text)
    assert re.search(r"big ● 4\.500 3\.925 to 5\.075 rank 1 [a-z ]* 4e\+200 no interval", text)
    assert "1+1|&lt;b&gt;" in page and "1+1|<b>" not in page


def test_an_empty_leaderboard_says_why_and_what_to_try(home):
    done = command(home, "leaderboard", "judge", "--format", "json")

    assert json.loads(done.stdout) == []
    assert "Try --window 90d" in done.stderr
    assert "uncategorized" in command(home, "leaderboard", "council", "--category", "x").stderr
    for arguments, hint in (
        (("suites", "--category", "chat"), "scorehouse leaderboard metrics"),
        (("metrics", "--category", "chat", "--metric", "ton"), "tone or toxicity"),
        (("judge", "--window", "30d"), "Try --window 90d"),
    ):
        assert hint in command(home, "leaderboard", *arguments).stderr


def test_times_are_utc_whatever_the_machines_zone(home):
    query = "select recorded_at from marts.judge_scores"
    done = command(home, "sql", query, "--format=json", env={"TZ": "America/Adak"})
    assert json.loads(done.stdout) == [{"recorded_at": "2026-05-01T00:00:00"}]


def test_users_text_stays_text(home):
    def shown(output_format):
        return command(home, "leaderboard", "suites", "--format", output_format).stdout

    assert json.loads(shown("json"))[0]["model"] == HOSTILE
    assert next(csv.DictReader(io.StringIO(shown("csv"))))["model"].startswith("'=1+1|<b>")
    assert r"=1+1\|\<b\>" in shown("markdown")
    assert not any("\x1b" in shown(each) for each in ("table", "json", "csv", "markdown"))
    assert Warehouse(home).leaderboard("rubric", "all", HOSTILE)["model"].to_list() == ["m1"]
    suites = published(home, "select distinct suite_id from marts.suite_leaderboard order by 1")
    assert [row["suite_id"] for row in suites] == ['"(all)"', "(all)"]


def test_sql_is_read_only_and_has_the_scoring_functions(home, tmp_path):
    query = "select judge_grade(8.995) as grade, count(*) as n from judge_scores"
    assert json.loads(command(home, "sql", query, "--format=json").stdout) == [
        {"grade": "A", "n": 1}
    ]
    assert Warehouse(home).sql("select count(*) from raw.records", raw=True).item() == 11 + len(
        METRICS
    )
    for query in ("drop table marts.judge_scores", f"copy (select 1) to '{tmp_path}/x.csv'"):
        assert "read-only" in command(home, "sql", query, expect=2).stderr
    assert "nonsense" in command(home, "sql", "select nonsense", expect=2).stderr


@pytest.mark.parametrize("arguments", [["leaderboard", "metrics"], ["status"], ["problems"]])
def test_commands_that_print_rows_import_neither_dbt_nor_polars(home, arguments):
    run = [sys.executable, "-X", "importtime", "-m", "scorehouse", "--home", home, *arguments]
    log = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}

    assert "duckdb" in imported
    assert imported.isdisjoint({"dbt", "polars"})


def test_status_counts_and_serves_monitoring(home, tmp_path):
    [facts] = json.loads(command(home, "status", "--max-age", "25h", "--format=json").stdout)

    assert [facts[n] for n in ("councils", "cases", "judge_records", "rejected")] == [9, 1, 1, 1]
    assert facts["scores"] == len(METRICS)
    assert "stale" in command(home, "status", "--max-age", "0s", expect=1).stderr
    command(tmp_path / "never-built", "status", "--max-age", "25h", expect=1)
    assert not (tmp_path / "never-built").exists()


@pytest.mark.parametrize("file_format", ["parquet", "csv"])
def test_an_export_reads_back_through_its_sources_file(home, tmp_path, file_format):
    command(home, "export", tmp_path / "out", "--format", file_format)

    [source] = yaml.safe_load((tmp_path / "out" / "sources.yml").read_text())["sources"]
    tables = {table["name"]: table for table in source["tables"]}
    assert {
        "council_leaderboard",
        "dimension_scores",
        "problems",
        "metric_results",
        "systems",
    } <= tables.keys()

    def exported(name, columns):
        location = tables[name]["config"]["meta"]["external_location"]
        return duckdb.sql(f"select {columns} from {location}").fetchall()

    assert all(exported(name, "count(*)") for name in tables)
    assert exported("judge_scores", "final_score, grade") == [(Decimal("9.00"), "A")]
    assert exported("run_scores", "model") == [("'" * (file_format == "csv") + HOSTILE,)]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["leaderboard", "best"], 2, "council, rubric, suites, judge"),
        (["leaderboard", "council", "--window", "5d"], 2, "7d, 30d, 90d, all"),
        (["leaderboard", "suites", "--metric", "tone"], 2, "only the leaderboard metrics"),
        (["refresh", "--set", "safety_gates=true"], 2, "did you mean safety_gate"),
        (["refresh", "--set", "safety_gate"], 2, "NAME=VALUE"),
        (["refresh", "--engine", "abacus"], 2, "duckdb or spark"),
        (["load", "-", "--decimal-mark", ";"], 2, "decimal mark"),
        (["refresh", "no-such-file.jsonl"], 5, "no such file"),
        (["status", "--max-age", "soon"], 2, "25h"),
        (["demo"], 2, "holds real data"),
    ],
)
def test_a_mistake_gets_a_message_and_its_exit_status(home, arguments, status, message):
    assert message in command(home, *arguments, expect=status).stderr


def test_a_bad_policy_or_a_strict_refusal_leaves_the_marts(home, tmp_path):
    def weigh(accuracy):
        rows = ["rubric,dimension,weight", f"default,accuracy,{accuracy}", "default,clarity,0.25"]
        return write_lines(home / "policy" / "rubric_weights.csv", rows)

    score, marts = "select final_score from marts.rubric_scores", home / "scorehouse.duckdb"
    assert published(home, score) == [{"final_score": Decimal("6.40")}]  # .35 * 9 + .65 * 5
    before = marts.read_bytes()

    path = weigh(0.5)
    assert f"{path}, row 2" in command(home, "refresh", expect=2).stderr
    assert "sum to 0.75" in command(home, "status").stdout
    weigh(0.75)
    command(
        home, "refresh", "--strict", write_lines(tmp_path / "a.jsonl", [case("c", 7)]), expect=5
    )
    assert marts.read_bytes() == before
