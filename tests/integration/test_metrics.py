"""Score records on the metrics and suites boards. Each case has its own suite, in one build."""

import math
import random
from statistics import fmean, stdev

import pytest
from scipy import stats

from support.warehouses import command, published, write_lines

AS_OF = "2026-06-30T00:00:00Z"
POLICY = "metric,suite_id,direction,scale_min,scale_max\nstars,,higher,1,5\nwer,speech,lower,,\n"


def day(number):
    return f"2026-06-{number:02}T00:00:00Z"


def score(suite, model, case, value, metric="m", run="r1", **more):
    named = {"run_id": run, "suite_id": suite, "model_id": model, "case_id": f"q{case}"}
    outcome = {"error": "timed out"} if value is None else {"value": value}
    return {"kind": "score", **named, "metric": metric, **outcome, **more}


def scores(suite, model, values, **more):
    return [score(suite, model, case, value, **more) for case, value in enumerate(values)]


def case(suite, model, number, run="r1", **more):
    named = {"run_id": run, "suite_id": suite, "model_id": model, "case_id": f"q{number}"}
    return {"kind": "case", **named, **more}


def log(name, written, finished=True):
    return {"log": {"of": name, "written_at": day(written), "finished": finished}}


_dice = random.Random(4)
LOW = [_dice.gauss(10, 2) for _ in range(30)]
HIGH = [value + _dice.gauss(3, 1) for value in LOW]
SIZES = {"tiny": (0, 1e-7), "far": (1e12, 1), "vast": (0, 1e120)}
PASSAGES = [[1, 1, 1, 0], [0, 0, 1], [1, 1, 1, 1, 1], [0, 0], [1, 0, 1]]

RECORDS = [
    *scores("stars", "big", [5, 4, 3, 4], metric="stars"),
    *scores("stars", "small", [1, 2, 9, None], metric="stars"),
    *scores("speech", "good", LOW, metric="wer"),
    *scores("speech", "bad", HIGH, metric="wer"),
    *scores("chat", "good", LOW, metric="toxicityScore"),
    *scores("chat", "bad", HIGH, metric="toxicityScore"),
    *scores("chat", "good", LOW, metric="answer_relevancy"),
    *scores("chat", "good", LOW, metric="bpc", direction="lower"),
    *(
        record
        for suite, (origin, unit) in SIZES.items()
        for model, values in (("low", LOW), ("high", HIGH))
        for record in scores(suite, model, [origin + unit * value for value in values])
    ),
    *scores("largest", "a", [1.7e308, -1.7e308, 1.5e308]),
    *scores("largest", "b", [-1.7e308] * 3),
    # One item with three attempts, the first graded twice; one with a single attempt.
    score("means", "a", 1, 2, grader="g1"),
    score("means", "a", 1, 4, grader="g2"),
    score("means", "a", 1, 6, attempt=2),
    score("means", "a", 1, None, attempt=3),
    score("means", "a", 2, 1.5),
    *scores("outage", "a", [None, None]),
    # Two rates and a grade, with each attempt's cost on all three.
    *scores("task", "rates", [1, 1, 0, None], metric="match", cost_usd=0.25, run="r2"),
    *scores("task", "rates", [0.5, 0.25, 0.25, 1], metric="f1", cost_usd=0.25, run="r2"),
    *scores("task", "rates", [3, 4, 5, 2], metric="tone", cost_usd=0.25, run="r2"),
    *scores("other task", "rates", ["yes", "No"], run="r2"),
    *scores("stray", "a", [0.5, 0.25, 1, 0, 7], metric="f, 1"),
    # A verdict of its own, and a named metric.
    *(case("verdicts", "a", n, classification=c) for n, c in enumerate([True, "Passed", "error"])),
    *scores("verdicts", "a", [0.25] * 3, metric="close"),
    *(case("graded", "a", n, credit=c) for n, c in enumerate([0.9, 0.6])),
    # Pooled by size, and with each subtask alike.
    *scores("large", "pooled", [1] * 8, groups={"by size": 1}, run="r3"),
    *scores("little", "pooled", [0] * 2, groups={"by size": 1}, run="r3"),
    *scores("wide", "even", [1] * 8, groups={"alike": 1 / 8}, run="r4"),
    *scores("narrow", "even", [0, 1], groups={"alike": 1 / 2}, run="r4"),
    # No run: q1 is scored twice.
    score("live", "a", 1, 10, run=None, timestamp=day(29), cost_usd=1),
    score("live", "a", 1, 20, run=None, timestamp=day(10), cost_usd=3),
    score("live", "a", 2, 30, run=None, timestamp=day(28), cost_usd=2),
    score("live", "a", 3, 99, run=None, timestamp="2026-07-05T00:00:00Z"),
    score("live", "b", 1, 50, run=None, timestamp=day(29)),
    score("live", "b", 1, 7, run="named", timestamp=day(28)),
    *scores("runs", "a", [2] * 4, run="whole", timestamp=day(1), **log("whole", 1)),
    *scores("runs", "a", [3] * 4, run="cut", timestamp=day(29), **log("cut", 29, finished=False)),
    *scores("untimed", "a", [2], run="z first", log={"of": "z", "finished": True}),
    *scores("untimed", "a", [3], run="a second", log={"of": "a", "finished": True}),
    # People's labels.
    *scores("labelled", "l", [4, 4], run="judged", grader="judge"),
    *scores("labelled", "l", [1, 1], run="judged", grader="human"),
    *scores("labelled", "l", [2, 3], run=None, metric="own", grader="ann", grader_kind="human"),
    *(score("twice", "t", 0, 4, run=run) for run in ("t1", "t2")),
    score("twice", "t", 0, 1, run=None, metric="own", grader="human"),
    case("verdicts", "a", 0, classification="fail", grader="human"),
    # Systems.
    *scores("prompts", "sys", [1] * 9, variant={"prompt": "v1", "seed": 1, "top_p": 1}),
    *scores("prompts", "sys", [0] * 9, variant={"prompt": "v2", "seed": 2, "top_p": 1}),
    *(
        score("passages", "a", f"{passage}-{number}", 3 * value, cluster=f"p{passage}")
        for passage, values in enumerate(PASSAGES)
        for number, value in enumerate(values)
    ),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("metrics")
    (home / "policy").mkdir()
    (home / "policy" / "metrics.csv").write_text(POLICY)
    command(home, "refresh", write_lines(home / "all.jsonl", RECORDS), "--set", f"as_of={AS_OF}")
    return home


@pytest.fixture(scope="module")
def board(home):
    def rows(suite, metric="m", window="all"):
        query = (
            "from marts.metric_leaderboard where suite_id = ? and metric = ? and time_window = ?"
        )
        return {row["model"]: row for row in published(home, query, [suite, metric, window])}

    return rows


def suites_of(home, model):
    query = "from marts.suite_leaderboard where time_window = 'all' and model = ?"
    return {row["suite_id"]: row for row in published(home, query, [model])}


def comparison(home, category):
    query = "from marts.model_comparisons where time_window = 'all' and category = ?"
    return published(home, query + " and board = 'metrics'", [category])[0]


def reasons(home, words):
    query = "select reason from audit.problems where contains(reason, ?)"
    return [row["reason"] for row in published(home, query, [words])]


def test_a_value_keeps_its_units_and_one_off_the_scale_is_set_aside(home, board):
    big, small = (board("stars", "stars")[model] for model in ("big", "small"))
    assert (big["score"], big["final_rank"], big["ci_high"]) == (4, 1, 5)
    assert (small["score"], small["item_count"], small["missing_count"]) == (1.5, 2, 2)
    assert len(reasons(home, "off the scale")) == 1
    assert suites_of(home, "small") == {}


def test_lower_is_better_where_the_policy_or_the_tool_says(home, board):
    assert board("speech", "wer")["good"]["final_rank"] == 1
    assert comparison(home, "speech:wer")["verdict"] == "b_better"
    assert board("chat", "bpc")["good"]["direction"] == "lower"
    assert board("chat", "answer_relevancy")["good"]["direction"] == "higher"


def test_a_name_that_often_means_the_opposite_gets_no_rank_and_no_verdict(home, board):
    row = board("chat", "toxicityScore")["good"]
    assert (row["direction"], row["final_rank"], row["rank_best"]) == ("unknown", None, None)
    assert row["ci_low"] < fmean(LOW) < row["ci_high"]
    assert comparison(home, "chat:toxicityScore")["verdict"] == "undecided"


@pytest.mark.parametrize("suite", SIZES)
def test_the_size_of_a_metric_changes_no_test(home, board, suite):
    origin, unit = SIZES[suite]
    row, pair = board(suite)["low"], comparison(home, f"{suite}:m")
    assert row["score"] == pytest.approx(origin + unit * fmean(LOW), rel=1e-9)
    assert row["std_error"] == pytest.approx(unit * stdev(LOW) / math.sqrt(30), rel=1e-3)
    assert pair["difference"] == pytest.approx(unit * (fmean(HIGH) - fmean(LOW)), rel=1e-3)
    assert pair["p_value"] == pytest.approx(stats.ttest_rel(HIGH, LOW).pvalue, rel=0.02, abs=0)


def test_the_largest_numbers_have_a_mean(board):
    assert board("largest")["a"]["score"] == pytest.approx(0.5e308)
    assert board("largest")["b"]["final_rank"] == 2


def test_a_score_is_the_mean_over_items_of_attempts_of_graders(board):
    row = board("means")["a"]
    assert row["score"] == fmean([fmean([fmean([2, 4]), 6]), 1.5])
    assert (row["item_count"], row["missing_count"]) == (2, 1)


def test_a_run_with_no_value_keeps_its_row(board):
    row = board("outage")["a"]
    assert (row["score"], row["final_rank"], row["missing_count"]) == (None, None, 2)


def test_rates_stand_on_the_suites_board_with_errors_and_their_task_counts_once(home, board):
    rows = suites_of(home, "rates")
    expected = {"task:match": 0.5, "task:f1": 0.5, "other task": 0.5, "(all)": 0.5}
    assert {suite: row["score"] for suite, row in rows.items()} == expected
    assert (rows["(all)"]["suite_count"], rows["(all)"]["case_count"]) == (2, 6)
    assert board("task", "match")["rates"]["score"] == pytest.approx(2 / 3)
    assert board("task", "pass") == {}


def test_an_attempts_cost_counts_once(home, board):
    spent = "select sum(cost_usd)::double as usd from marts.case_results where run_id = 'r2'"
    assert published(home, spent) == [{"usd": 1}]
    assert {board("task", m)["rates"]["mean_cost_usd"] for m in ("match", "f1", "tone")} == {0.25}
    assert suites_of(home, "rates")["task:match"]["mean_cost_usd"] == 0.25


def test_a_stray_value_is_reported_with_the_line_that_sets_it_aside(home):
    assert "stray" not in suites_of(home, "a")
    [reason] = reasons(home, "not on the suites board")
    assert reason.endswith('metrics.csv: "f, 1",stray,higher,0,1')


def test_only_a_cases_own_verdict_stands_on_the_suites_board(home, board):
    rows = suites_of(home, "a")
    assert [name for name in rows if name.startswith("verdicts")] == ["verdicts"]
    assert rows["verdicts"]["score"] == board("verdicts", "pass")["a"]["score"] == 2 / 3
    assert rows["graded"]["score"] == 0.75


@pytest.mark.parametrize(
    ("group", "model", "expected"), [("by size", "pooled", 0.8), ("alike", "even", 0.75)]
)
def test_a_group_counts_once_as_its_tool_averages_it(home, board, group, model, expected):
    [run] = published(home, "from marts.run_scores where model = ?", [model])
    found = [board(group)[model]["score"], suites_of(home, model)["(all)"]["score"]]
    assert [*found, run["run_score"], run["graded_score"]] == pytest.approx([expected] * 4)


def test_scores_with_no_run_enter_windows_by_their_own_time(board):
    week, month = (board("live", window=window) for window in ("7d", "30d"))
    assert (week["a"]["score"], week["a"]["mean_cost_usd"]) == (fmean([10, 30]), 1.5)
    assert (month["a"]["score"], month["a"]["item_count"]) == (fmean([fmean([10, 20]), 30]), 2)
    assert (month["b"]["score"], month["b"]["run_id"]) == (7, "named")


def test_an_unfinished_run_displaces_no_finished_one_and_is_flagged(board):
    month, week = (board("runs", window=window)["a"] for window in ("30d", "7d"))
    assert (month["run_id"], month["is_finished"]) == ("whole", True)
    assert (week["run_id"], week["is_finished"]) == ("cut", False)


def test_tools_untimed_runs_are_ordered_as_they_were_loaded(board):
    assert board("untimed")["a"]["run_id"] == "a second"


def test_peoples_labels_make_a_score_only_where_nobody_else_graded(home, board):
    assert board("labelled")["l"]["score"] == 4
    own = board("labelled", "own")["l"]
    assert (own["score"], own["run_id"]) == (2.5, "judged")
    assert board("twice", "own") == {}
    assert len(reasons(home, "fits 2 runs")) == 1


def test_variants_are_paired_as_systems(home, board):
    assert {model: row["score"] for model, row in board("prompts").items()} == {
        "sys [prompt=v1]": 1,
        "sys [prompt=v2]": 0,
    }
    assert comparison(home, "prompts:m")["shared_count"] == 9
    [system] = published(home, "from marts.systems where model = 'sys [prompt=v2]'")
    assert (system["base_model"], system["settings"]) == ("sys", '{"prompt": "v2", "top_p": 1}')


def test_clusters_give_the_cluster_robust_error_and_change_no_score(board):
    values = [3 * value for passage in PASSAGES for value in passage]
    mean, count = fmean(values), len(PASSAGES)
    scatter = sum((3 * sum(passage) - mean * len(passage)) ** 2 for passage in PASSAGES)
    row = board("passages")["a"]
    assert row["score"] == pytest.approx(mean)
    assert row["std_error"] == pytest.approx(math.sqrt(scatter * count / (count - 1)) / len(values))


def test_systems_that_ran_other_suites_are_in_other_groups_and_get_no_verdict(home):
    rows = [suites_of(home, model)["(all)"] for model in ("pooled", "even")]
    assert rows[0]["comparison_group"] != rows[1]["comparison_group"]
    assert {(row["group_rank"], row["rank_best"], row["rank_worst"]) for row in rows} == {(1, 1, 1)}
    [pair] = published(
        home,
        "from marts.model_comparisons where model_a = 'even' and model_b = 'pooled' "
        "and time_window = 'all'",
    )
    assert (pair["p_value"], pair["verdict"]) == (None, "undecided")


def test_every_score_can_be_had_from_the_item_scores(home):
    assert not published(
        home,
        """
        with items as (
            select category as suite_id, metric, model, unnest(time_windows) as time_window, *
                exclude (category, metric, model)
            from marts.item_scores where board = 'metrics' and category != 'largest'
        ),
        means as (
            select suite_id, metric, model, time_window, weighted_avg(score, weight) as mean
            from (
                select suite_id, metric, model, time_window, item_id, weight,
                    weighted_avg(score, attempt_count) as score
                from items group by all
            )
            group by all
        )
        from means full join marts.metric_leaderboard using (suite_id, metric, model, time_window)
        where suite_id not in ('largest', 'outage')
            and not coalesce(abs(mean - score) <= 1e-9 * abs(score), false)
        """,
    )
