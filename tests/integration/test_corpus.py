"""Every sample file, loaded with all the others, gives its tool's own figure in the marts."""

from math import log10
from statistics import fmean

import duckdb
import pytest

from scorehouse import Warehouse
from support.corpus import CORPUS, expected_entries, needs_corpus
from support.corpus_suites import expected_suites, suite_named

pytestmark = needs_corpus

SCORE_MARTS = ("council_results", "rubric_scores", "case_results", "judge_scores")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("corpus")
    # Later than every sample, whatever the machine's clock says.
    (home / "scorehouse.toml").write_text('as_of = "2030-01-01T00:00:00Z"\n')
    Warehouse(home).refresh([CORPUS])
    return home


def each_entry(*formats, having=None):
    entries = [e for e in expected_entries(*formats) if having is None or having in e["expect"]]
    return pytest.mark.parametrize("entry", entries, ids=[entry["path"] for entry in entries])


def from_file(entry):
    """Return the condition for the entry's rows. Of two forms of one log, either may stand."""
    path = str((CORPUS / entry["path"]).resolve()).removesuffix(".json").removesuffix(".eval")
    return "starts_with(source_file, '{}')".format(path.replace("'", "''"))


def rows(home, query):
    with duckdb.connect(home / "scorehouse.duckdb", read_only=True) as connection:
        names = [column[0] for column in connection.execute(query).description]
        return [dict(zip(names, row, strict=True)) for row in connection.fetchall()]


def by_model(found, column):
    return {row["model"]: float(row[column]) for row in found}


def close_to(expected, entry):
    return pytest.approx(expected, abs=entry["expect"]["tolerance"])


def suites_of(home, entry):
    keys = (
        f"select distinct run_id, model, suite_id from marts.case_results where {from_file(entry)}"
    )
    return rows(home, f"from marts.suite_scores join ({keys}) using (run_id, model, suite_id)")


@each_entry("llm-council", "karpathy-council")
def test_normalized_borda(home, entry):
    expect = entry["expect"]
    ending = f":{expect['message_index']}" if "message_index" in expect else ""
    found = rows(
        home,
        f"from marts.council_results where {from_file(entry)} and event_id like '%{ending}'",
    )
    figures = expect.get("repaired", expect)
    assert len(found) == expect["candidates"]
    assert by_model(found, "normalized_borda") == close_to(figures["borda_normalised"], entry)
    assert {row["model"] for row in found if row["final_rank"] == 1} == set(figures["top_models"])
    if "repaired" in expect:
        [problem] = rows(home, f"from audit.problems where {from_file(entry)}")
        assert (problem["severity"], "deepseek" in problem["reason"]) == ("repaired", True)
    else:
        assert by_model(found, "vote_count") == expect["vote_count"]


@each_entry("proofloop")
def test_final_score_and_grade(home, entry):
    [card] = rows(home, f"from marts.judge_scores where {from_file(entry)}")
    assert (card["skill"], card["grade"]) == (entry["expect"]["skill"], entry["expect"]["grade"])
    assert float(card["final_score"]) == close_to(entry["expect"]["composite"], entry)


@each_entry("failproof", "inspect", "lm-eval")
def test_suite_scores_and_standard_errors(home, entry):
    found = suites_of(home, entry)
    assert len(found) == sum(suite["records"] > 0 for suite in entry["expect"]["suites"])
    for suite in expected_suites(entry):
        [row] = [row for row in found if suite_named(suite, row["model"], row["suite_id"])]
        assert row["case_count"] == suite["cases"]
        assert float(row["suite_score"]) == close_to(suite["score"], entry)
        if suite["cases"] == 1:  # Inspect stores 0, but one case has no standard error
            assert row["std_error"] is None
        elif suite["stderr"] is not None:
            assert row["std_error"] == close_to(suite["stderr"], entry)


@each_entry("promptfoo")
def test_pass_rates_pooled_over_the_prompts(home, entry):
    base_models = {row["model"]: row["base_model"] for row in rows(home, "from marts.systems")}
    found = suites_of(home, entry)
    for suite in expected_suites(entry):
        own = [
            row for row in found if suite_named(suite, base_models[row["model"]], row["suite_id"])
        ]
        counts = [row["case_count"] for row in own]
        assert sum(counts) == suite["cases"]
        pooled = fmean([float(row["suite_score"]) for row in own], counts)
        assert pooled == close_to(suite["score"], entry)


@each_entry(having="run_score")
def test_run_score(home, entry):
    runs = f"select run_id from marts.case_results where {from_file(entry)}"
    found = rows(home, f"from marts.run_scores where run_id in ({runs})")
    assert by_model(found, "run_score") == close_to(entry["expect"]["run_score"], entry)


@each_entry("alpaca-eval")
def test_suite_score_is_the_win_rate(home, entry):
    [row] = suites_of(home, entry)
    assert row["case_count"] == entry["expect"]["battles"]
    rate = {row["model"]: float(row["suite_score"]) * 100}
    assert rate == close_to(entry["expect"]["win_rate_pct"], entry)


@each_entry("mt-bench")
def test_mean_score(home, entry):
    found = rows(
        home, "from marts.rubric_leaderboard where time_window = 'all' and category = '(all)'"
    )
    scores = by_model(found, "mean_score")
    for model, figures in entry["expect"]["models"].items():
        expected = figures.get("mean_in_scale", figures["mean_latest"])
        assert scores[model] == close_to(expected, entry)


@each_entry("battles", having="win_rate_pct")
def test_normalized_borda_is_the_win_rate(home, entry):
    found = rows(
        home, "from marts.council_leaderboard where time_window = 'all' and category = '(all)'"
    )
    scores, expect = by_model(found, "normalized_borda"), entry["expect"]
    rates = {model: scores[model] * 100 for model in expect["win_rate_pct"]}
    assert rates == close_to(expect["win_rate_pct"], entry)
    assert by_model(found, "appearances")[expect["baseline"]] == expect["battles"]


@each_entry("battles", having="bradley_terry")
def test_ratings_match_the_published_strengths(home, entry):
    found = rows(
        home,
        "from marts.council_ratings where time_window = 'all' and category = '(all)'",
    )
    points = {model: 400 * log10(s) for model, s in entry["expect"]["bradley_terry"].items()}
    expected = {model: 1000 + p - fmean(points.values()) for model, p in points.items()}
    [group] = {row["component"] for row in found if row["model"] in points}
    own = [row for row in found if row["component"] == group]
    assert by_model(own, "rating") == pytest.approx(expected, abs=0.5)


def test_every_sample_is_loaded_as_its_format_and_adds_up(home):
    for entry in expected_entries():
        loads = rows(home, f"from audit.loads where {from_file(entry)}")
        assert {load["format"] for load in loads} == {entry["format"]}, entry["path"]
        for load in loads:
            outcomes = (load[f"records_{each}"] for each in ("accepted", "skipped", "rejected"))
            assert load["records_read"] == sum(outcomes)


def test_loading_again_changes_nothing(home):
    def state():
        tables = [*(f"marts.{name}" for name in SCORE_MARTS), "audit.problems"]
        accepted = rows(home, "select sum(records_accepted) from audit.loads")
        return accepted, [rows(home, f"from {table} order by all") for table in tables]

    before = state()
    Warehouse(home).refresh([CORPUS])
    assert state() == before
