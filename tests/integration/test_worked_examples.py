"""The worked examples and the leaderboards' rules, through one warehouse."""

from datetime import datetime, timedelta

import pytest

from scorehouse import Warehouse
from support import worked_examples as worked
from support.awkward import write_policy, write_records
from support.python_marts import sql_marts
from support.worked_records import cases, council, four, judged, ranks

AS_OF = datetime(2026, 6, 30)


def ago(days, seconds=0):
    return (AS_OF - timedelta(days=days, seconds=seconds)).isoformat()


def event(event_id, models, *reviews, category, days=1, **fields):
    return council(event_id, models, *reviews, category=category, timestamp=ago(days), **fields)


def run(run_id, model, suite_id, days, **counts):
    return cases(run_id, model, suite_id, {"timestamp_utc": days and ago(days)}, **counts)


def holistic(**scores):
    return {"scores": scores}


WINDOW_TIMES = [ago(0, -1), ago(0), ago(7, -1), ago(7), ago(30), ago(90, -1), ago(90), None]
LEADERBOARD_RECORDS = [
    event("small", ["first_of_3", "s2", "s3"], ranks("ABC"), category="sizes"),
    event("large", [*"1234", "fifth_of_10", *"67890"], ranks("ABCDEFGHIJ"), category="sizes"),
    event("many", "xy", ranks("AB"), ranks("AB"), ranks("AB"), category="means"),
    event("few", "xy", ranks("BA"), category="means"),
    event("unvoted", "xy", ranks("A"), category="means"),
    event("alone", "y", ranks("A"), category="means"),
    *(
        council(f"w{number}", "xy", ranks("AB"), category="windows", timestamp=time)
        for number, time in enumerate(WINDOW_TIMES)
    ),
    # An hour before `as_of`, though its clock reads an hour after.
    council("east", "xy", ranks("AB"), category="zones", timestamp="2026-06-30T01:00:00+02:00"),
    event("twice", "x", holistic(A=9), holistic(A=8), category="scored"),
    event(
        "once",
        "x",
        {"evaluations": {"A": four(6, 6, 6, 6)}},
        {"evaluations": {"A": {"clarity": 10}}},
        {"reviewer": "x", "scores": {"A": 10}},
        category="scored",
    ),
    # Only these suites are in the last 7 days.
    *run("a1", "A", "easy", 1, pass_=9, fail=1),
    *run("a1", "A", "hard", 1, pass_=5, fail=5),
    *run("b1", "B", "easy", 1, pass_=8, fail=2),
    *run("old", "latest", "nightly", 20, pass_=4),
    *run("new", "latest", "nightly", 10, pass_=1, fail=3),
    *run("untimed", "latest", "nightly", None, fail=4),
    *run("future", "latest", "nightly", -1, fail=4),
    *run("full", "smoke", "nightly", 20, pass_=3, fail=2),
    *run("quick", "smoke", "nightly", 10, pass_=2),
    *run("full", "half", "nightly", 20, fail=4),
    *run("quick", "half", "nightly", 10, pass_=2),
    *run("t10", "same_time", "nightly", 10, pass_=2),
    *run("t9", "same_time", "nightly", 10, pass_=1, fail=1),
    *run("long", "slow", "nightly", 50, fail=2),
    *run("long", "slow", "finale", 10, pass_=1),
    *run("short", "slow", "nightly", 20, pass_=2),
    judged("mean/1", 8.99, model="x", timestamp=ago(1)),
    judged("mean/2", 9, model="x", timestamp=ago(1)),
    judged("mean/3", 8.99, model="y", timestamp=ago(1)),
]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worked")
    write_policy(folder / "home" / "policy", worked.POLICY_FILES)
    records = write_records(folder / "records.jsonl", worked.RECORDS + LEADERBOARD_RECORDS)
    built = Warehouse(folder / "home")
    built.refresh([records], settings=worked.SETTINGS | {"as_of": AS_OF.isoformat()})
    return built


@pytest.fixture(scope="module")
def marts(warehouse):
    return sql_marts(warehouse)


def by_first_column(warehouse, query):
    return {key: tuple(values) for key, *values in warehouse.sql(query).rows()}


@pytest.mark.parametrize("example", worked.EXAMPLES, ids=lambda example: example.name)
def test_worked_example(example, marts):
    worked.check(example, marts)


def test_pitfall_1_large_councils_earn_no_better_rank(warehouse):
    board = by_first_column(
        warehouse,
        "select model, aggregate_borda, round(normalized_borda, 2), raw_rank, final_rank"
        " from marts.council_leaderboard where time_window = '7d' and category = 'sizes'",
    )
    assert board["first_of_3"] == (2, 1, 8, 1)
    assert board["fifth_of_10"] == (5, 0.56, 5, 6)


def test_each_event_with_rivals_and_a_vote_counts_equally(warehouse):
    assert by_first_column(
        warehouse,
        "select model, round(normalized_borda, 3), total_votes, total_wins, appearances"
        " from marts.council_leaderboard where time_window = '7d' and category = 'means'",
    ) == {"x": (0.667, 5, 4, 3), "y": (0.5, 4, 1, 2)}


def test_a_window_leaves_out_its_start_and_takes_in_as_of(warehouse):
    assert by_first_column(
        warehouse,
        "select time_window, appearances from marts.council_leaderboard"
        " where category = 'windows' and model = 'x'",
    ) == {"7d": (2,), "30d": (3,), "90d": (5,), "all": (7,)}


def test_a_time_with_an_offset_counts_in_utc(warehouse):
    assert by_first_column(
        warehouse, "select model, recorded_at from marts.council_results where event_id = 'east'"
    )["x"] == (datetime(2026, 6, 29, 23),)


def test_as_of_touches_leaderboards_only(marts):
    assert marts["council_results"]["w0", "x"]["borda_score"] == 1
    assert marts["run_scores"]["future", "latest"]["run_score"] == 0


def test_rubric_means_are_per_event_without_partial_scores_or_self_reviews(warehouse):
    assert by_first_column(
        warehouse,
        "select model, mean_score, event_count from marts.rubric_leaderboard"
        " where time_window = '7d' and category = 'scored'",
    ) == {"x": (7.25, 2)}


def test_pitfall_4_a_model_that_skips_a_suite_ranks_after_the_complete(warehouse):
    assert by_first_column(
        warehouse,
        "select model, round(score, 9), suite_count, is_complete, final_rank"
        " from marts.suite_leaderboard where time_window = '7d' and suite_id = '(all)'",
    ) == {"A": (0.7, 2, True, 1), "B": (0.8, 1, False, 2)}


@pytest.mark.parametrize("window", ["30d", "all"])
def test_the_latest_run_of_fair_size_stands_for_a_model(warehouse, window):
    assert by_first_column(
        warehouse,
        "select model, round(score, 9) from marts.suite_leaderboard"
        f" where time_window = '{window}' and suite_id = 'nightly'",
    ) == {
        "latest": (0.25,),
        "smoke": (0.6,),
        "half": (1,),
        "same_time": (0.5,),
        "slow": (0,),  # its long run has the time of its latest case, in another suite
    }


def test_the_judge_leaderboard_grades_the_exactly_rounded_mean(warehouse):
    assert by_first_column(
        warehouse,
        "select model, round(mean_score::double, 9), grade, evaluation_count, final_rank"
        " from marts.judge_leaderboard where time_window = '7d' and skill = 'mean'",
    ) == {"x": (8.995, "A", 2, 1), "y": (8.99, "A-", 1, 2)}
