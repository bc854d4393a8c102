"""`marts.pass_at_k`, `marts.case_health` and `leaderboard --k`, on one warehouse."""

import json
import random
import re
import shlex
from statistics import correlation, mean

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from scorehouse import Warehouse
from scorehouse.errors import UsageError
from scorehouse.simulation.inversions import Suites, draw_suites, measured
from support import naive_repeats as naive
from support.awkward_scores import awkward_scores
from support.corpus import METRIC_CORPUS, needs_metric_corpus
from support.warehouses import PROJECT, command, keyed, published, write_lines

AS_OF = "2026-07-01T00:00:00Z"
EXAMPLE = PROJECT / "docs" / "examples" / "repeats.csv.gz"
POLICY = {
    "metrics.csv": "metric,direction,scale_min,scale_max\nstars,,1,5\nleak,lower,,\n",
    "scoring_parameters.csv": "name,value\nmax_k,5\n",
}
_dice = random.Random(3)


def scores(suite, systems, metric="solved", run="r1", **more):
    return [
        {"kind": "score", "run_id": run, "suite_id": suite, "model_id": system, "case_id": case}
        | {"attempt": attempt, "metric": metric, **more}
        | ({"error": "timed out"} if value is None else {"value": value})
        for system, cases in systems.items()
        for case, values in cases.items()
        for attempt, value in enumerate(values, start=1)
    ]


def changed(systems, change):
    return {
        system: {case: [v if v is None else change(v) for v in own] for case, own in cases.items()}
        for system, cases in systems.items()
    }


def alike(count, **cases):
    return {f"s{number}": cases for number in range(count)}


# Uneven attempts, with gaps.
TRIALS = {
    system: {
        f"q{case}": _dice.choices([1, 0, None], [skill, 3, 1], k=_dice.randint(1, 7))
        for case in range(20)
    }
    for system, skill in (("strong", 8), ("weak", 2))
}
# Each system ran its own share of the cases. The key of q0 is wrong.
GRADED = {
    f"s{system}": {
        f"q{case}": [
            None if _dice.random() < 0.05 else _dice.gauss(case + (system if case else -system), 1)
            for _ in range(2)
        ]
        for case in range(25)
        if case == 0 or _dice.random() < 0.8
    }
    for system in range(10)
}
SIZES = {"tiny": (0, 1e-200), "far": (1e9, 1), "vast": (0, 4e306)}
# The stronger ran only harder cases beside the common ones, so their means are the lower.
TIERS = {
    f"s{system}": {f"common {case}": [system + _dice.gauss(0, 1)] for case in range(5)}
    | {
        f"{tier} {case}": [system + ease + _dice.gauss(0, 1)]
        for tier, ease in [("hard", -50) if system > 5 else ("easy", 50)]
        for case in range(10)
    }
    for system in range(12)
}
# Only the one system that guesses ever passes `lucky`.
GUESSER = {
    f"s{system}": {f"q{case}": [int(system and _dice.random() < 0.9)] for case in range(40)}
    | {"lucky": [int(system == 0)]}
    for system in range(12)
}
# As in the proof: values by case and system.
[SIMULATED] = draw_suites(Suites(has_wrong_key=True), np.random.default_rng(0), (1, 30, 40), False)
ENDS = alike(5, low=[0], high=[1], gap=[1, None], both=[0, 1], none=[None])
BETWEEN = {f"q{case}": [1, case % 2, 0, 0, 0] for case in range(12)}
VERDICTS = {"q1": ["pass", "error", "refusal"], "q2": ["pass", "pass", "fail"]}

RECORDS = [
    *scores("trials", TRIALS, timestamp="2026-06-20"),
    *scores("trials", {"strong": {"q1": [0, 0]}}, run="older", timestamp="2026-01-01"),
    *scores("trials", {"once": {"q1": [1]}}, timestamp="2026-06-20"),
    *scores("between", {"a": BETWEEN}),
    *scores("rolling", TRIALS, run=None),
    *scores("leaks", TRIALS, metric="leak"),
    *scores("unsaid", TRIALS, metric="toxicity"),
    *scores("shares", {"a": {"q1": [1, 0.5], "q2": [0, 1]}}),
    *(
        record | {"case_id": f"{record['case_id']} {copy}", "cluster": record["case_id"]}
        for record in scores("twins", TRIALS)
        for copy in "ab"
    ),
    *(
        record
        for value, day in ((1, "06-01"), (0, "06-02"), (1, "07-02"))
        for record in scores("live", {"a": {"q1": [value]}}, run=None, timestamp=f"2026-{day}")
    ),
    *(
        {"kind": "case", "run_id": "r1", "suite_id": "verdicts", "model_id": "a", "case_id": case}
        | {"attempt": attempt, "classification": verdict}
        for case, verdicts in VERDICTS.items()
        for attempt, verdict in enumerate(verdicts, start=1)
    ),
    *scores("graded", GRADED, metric="gain"),
    *scores("graded", changed(GRADED, lambda v: -v), metric="loss", direction="lower", run=None),
    *(
        record
        for suite, (origin, unit) in SIZES.items()
        for record in scores(suite, changed(GRADED, lambda v: origin + unit * v), metric="gain")  # noqa: B023
    ),
    *scores("tiers", TIERS, metric="gain"),
    *scores("guesser", GUESSER),
    *scores(
        "simulated",
        {
            f"s{n}": {f"q{c:02}": [v] for c, v in enumerate(own)}
            for n, own in enumerate(SIMULATED.T)
        },
    ),
    *(record for name in ("solved", "leak", "toxicity") for record in scores("ends", ENDS, name)),
    *(
        record
        for name in ("stars", "points")
        for record in scores("ends", changed(ENDS, lambda v: 1 + 4 * v), name)
    ),
    *scores("ends", alike(5, low=[1], high=[0, 1]), run="older", timestamp="2027-01-01"),
    *scores("few", alike(4, low=[0], high=[1], both=[0, 1])),
    *scores("half", {"a": {"q1": [0, 1]}, "b": {"q1": [1, 1]}}),
    *(record | {"suite_id": "each"} for record in awkward_scores(0, 0)),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("repeats")
    for name, text in POLICY.items():
        write_lines(home / "policy" / name, text.splitlines())
    published_trials = [METRIC_CORPUS / "tau-bench"] if METRIC_CORPUS.is_dir() else []
    records = write_lines(home / "all.jsonl", RECORDS)
    command(home, "refresh", records, EXAMPLE, *published_trials, "--set", f"as_of={AS_OF}")
    return home


def figures(row):
    return [row["pass_at_k"], row["pass_all_k"], row["case_count"]]


def findings(home, suite, metric="solved"):
    rows = keyed(home, "case_health", "case_id", suite_id=suite, metric=metric)
    return {case: row["finding"] for case, row in rows.items() if row["finding"]}


@needs_metric_corpus
def test_tau_bench_gives_its_published_row(home):
    rows = keyed(home, "pass_at_k", "k", model="gpt-4o", run_id="(none)", case_count=50)
    assert [round(rows[k]["pass_all_k"], 3) for k in sorted(rows)] == [0.42, 0.273, 0.22, 0.2]
    assert [round(rows[k]["pass_at_k"], 6) for k in sorted(rows)] == [0.42, 0.566667, 0.66, 0.72]


@pytest.mark.parametrize(
    ("suite", "run", "passing"), [("trials", "r1", 1), ("rolling", "(none)", 1), ("leaks", "r1", 0)]
)
def test_both_figures_are_those_of_trying_every_choice_of_attempts(home, suite, run, passing):
    rows = keyed(home, "pass_at_k", "model k", suite_id=suite, run_id=run)
    assert set(rows) == {(system, k) for system in TRIALS for k in range(1, 6)}
    for (system, k), row in rows.items():
        each = [naive.chances(own, k, passing) for own in TRIALS[system].values() if len(own) >= k]
        assert figures(row) == approx([*map(mean, zip(*each, strict=True)), len(each)])


def test_a_case_that_errs_has_failed_and_a_later_score_is_no_attempt_yet(home):
    assert figures(keyed(home, "pass_at_k", "k", suite_id="verdicts")[2]) == approx(
        [5 / 6, 1 / 6, 2]
    )
    live = keyed(home, "pass_at_k", "k", suite_id="live")
    assert {k: figures(row) for k, row in live.items()} == {1: [0.5, 0.5, 1], 2: [1, 0, 1]}


def test_no_row_without_a_direction_a_pass_or_a_repeat(home):
    query = "from marts.pass_at_k where suite_id in ('unsaid', 'shares', 'graded', 'guesser')"
    assert published(home, query + " or model = 'once'") == []


def test_intervals_are_the_boards_and_a_cluster_is_one_draw(home):
    single = keyed(home, "pass_at_k", "model k", suite_id="trials", run_id="r1")
    board = keyed(home, "suite_leaderboard", suite_id="trials", time_window="all")["weak"]
    ends = [
        f"{figure}_ci_{end}" for figure in ("pass_at_k", "pass_all_k") for end in ("low", "high")
    ]
    assert [single["weak", 1][end] for end in ends] == approx(
        [board["ci_low"], board["ci_high"]] * 2
    )

    for key, row in keyed(home, "pass_at_k", "model k", suite_id="twins").items():
        assert row["case_count"] == 2 * single[key]["case_count"]
        assert [row[end] for end in ends] == approx([single[key][end] for end in ends])

    # Two cases have two attempts, and for each both figures are a plain pass or fail.
    row = keyed(home, "pass_at_k", "k", suite_id="ends", metric="solved", model="s0", run_id="r1")[
        2
    ]
    wilson = [
        *proportion_confint(2, 2, method="wilson"),
        *proportion_confint(0, 2, method="wilson"),
    ]
    assert [row[end] for end in ends] == approx(wilson)


@pytest.mark.parametrize(
    ("suite", "metric", "origin", "unit"),
    [("graded", "gain", 0, 1), ("graded", "loss", 0, -1)]
    + [(suite, "gain", *size) for suite, size in SIZES.items()],
)
def test_health_is_the_naive_one_and_finds_the_wrong_key_at_any_size(
    home, suite, metric, origin, unit
):
    rows = keyed(home, "case_health", "case_id", suite_id=suite, metric=metric)
    expected = naive.case_scores(GRADED)
    assert rows.keys() == expected.keys()
    for case, own in expected.items():
        row = rows[case]
        found = [row["system_count"], (row["mean_score"] - origin) / unit, row["discrimination"]]
        assert found == approx(
            [len(own), mean(own.values()), naive.discrimination(expected, case)], abs=1e-6
        )
    assert findings(home, suite, metric) == {"q0": "inverted"}


def test_where_all_ran_everything_discrimination_is_the_correlation_with_the_rests_total(home):
    rows = keyed(home, "case_health", "case_id", suite_id="guesser")
    totals = [sum(value for [value] in cases.values()) for cases in GUESSER.values()]
    for case, row in rows.items():
        own = [cases[case][0] for cases in GUESSER.values()]
        rest = [total - value for total, value in zip(totals, own, strict=True)]
        assert row["discrimination"] == approx(correlation(own, rest))


def test_one_weak_systems_lucky_guess_is_no_inversion(home):
    assert (
        keyed(home, "case_health", "case_id", suite_id="guesser")["lucky"]["discrimination"] < -0.9
    )
    assert findings(home, "guesser") == {}


def test_systems_that_ran_harder_cases_are_not_taken_for_weak(home):
    means = [mean(value for [value] in cases.values()) for cases in TIERS.values()]
    assert correlation(means, [cases["common 0"][0] for cases in TIERS.values()]) < -0.7
    rows = keyed(home, "case_health", "case_id", suite_id="tiers")
    assert min(rows[f"common {case}"]["discrimination"] for case in range(5)) > 0.7
    assert findings(home, "tiers", "gain") == {}


@pytest.mark.parametrize(
    ("suite", "metric", "expected"),
    [
        ("ends", "solved", {"never_passed": "low", "always_passed": "high", "flaky": "both gap"}),
        ("ends", "leak", {"never_passed": "gap high", "always_passed": "low", "flaky": "both"}),
        ("ends", "stars", {"never_passed": "low", "always_passed": "high"}),
        ("ends", "toxicity", {}),  # no direction
        ("ends", "points", {}),  # no scale
        ("few", "solved", {"flaky": "both"}),
        ("half", "solved", {}),
    ],
)
def test_findings_follow_the_direction_the_scale_and_the_number_of_systems(
    home, suite, metric, expected
):
    by_case = {case: finding for finding, cases in expected.items() for case in cases.split()}
    assert findings(home, suite, metric) == by_case


def test_a_wrong_key_among_passes_and_failures_is_found(home):
    assert findings(home, "each") == {
        "too hard": "never_passed",
        "too easy": "always_passed",
        "wrong key": "inverted",
        "wavering": "flaky",
    }


def test_a_case_that_no_system_has_a_value_for_keeps_its_row(home):
    row = keyed(home, "case_health", "case_id", suite_id="ends", metric="solved")["none"]
    assert (row["system_count"], row["mean_score"], row["discrimination"]) == (0, None, None)


def test_chances_between_the_ends_get_students_interval(home):
    row = keyed(home, "pass_at_k", "k", suite_id="between")[2]
    each = [naive.chances(own, 2)[0] for own in BETWEEN.values()]
    limits = stats.t.interval(0.95, len(each) - 1, mean(each), stats.sem(each))
    assert (row["pass_at_k_ci_low"], row["pass_at_k_ci_high"]) == approx(limits)


def test_the_proof_measures_a_suite_as_the_warehouse_does(home):
    [expected] = measured(SIMULATED[None])
    rows = published(
        home,
        "select compared_count, rank_correlation, lowest_count, highest_count "
        "from intermediate.int_case_fits "
        "where category = 'simulated:solved' and compared_count > 0 order by case_id",
    )
    table = np.column_stack(list(vars(expected).values()))[~np.isnan(expected.correlation)]
    assert np.array([list(row.values()) for row in rows]) == approx(table)
    inverted = Warehouse(home).case_health(suite="simulated", finding="inverted")
    assert inverted["case_id"].to_list() == ["q00"]


def test_the_leaderboard_prints_both_figures_of_the_runs_that_stand(home):
    printed = command(home, "leaderboard", "suites", "--k", 2, "--category", "trials").stdout
    rows = keyed(home, "pass_at_k", suite_id="trials", run_id="r1", k=2)
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert lines[1] == "model pass@2 95% interval pass^2 95% interval cases note"
    for line, system in zip(lines[3:5], TRIALS, strict=True):
        row = rows[system]
        shown = [
            f"{row[name]:.3f} {row[name + '_ci_low']:.3f} to {row[name + '_ci_high']:.3f}"
            for name in ("pass_at_k", "pass_all_k")
        ]
        assert line.startswith(f"{system} {' '.join(shown)} {row['case_count']} of 20")
    assert "Too few repeats to be shown: once." in lines


def test_suites_are_printed_apart_and_programs_get_the_marts_rows(home):
    arguments = ("leaderboard", "metrics", "--k", 3, "--window", "all")
    printed = command(home, *arguments).stdout
    assert "Suite leaks: leak (the lower value passes)" in printed
    assert "Suite rolling: solved" in printed
    rows = json.loads(command(home, *arguments, "--format", "json").stdout)
    assert rows == Warehouse(home).pass_at_k(3).to_dicts()
    assert {row["run_id"] for row in rows} == {"r1", "s4", "(none)"}


@pytest.mark.parametrize(
    ("arguments", "status", "told"),
    [
        ("metrics --k 2 --category rolling", 0, "so this is the window all"),
        ("metrics --k 2 --category rolling --window 7d", 0, "shown by --window all: rolling"),
        ("metrics --k 2 --category live", 0, "whatever their age"),
        ("metrics --k 4 --category verdicts", 0, "the most is 3. Try --k 3"),
        ("metrics --k 6 --category trials", 0, "k stops at 5. Raise max_k"),
        ("metrics --k 2 --category graded", 0, "No run that stands here repeats"),
        ("metrics --k 2 --category trails", 0, "There are no scores in 'trails'"),
        ("metrics --k 0", 2, "k must be a whole number from 1"),
        ("council --k 2", 2, "only the leaderboards suites and metrics"),
    ],
)
def test_it_says_why_it_shows_less_or_nothing(home, arguments, status, told):
    done = command(home, "leaderboard", *arguments.split(), expect=status)
    assert told in done.stdout + done.stderr


def test_a_mistyped_name_is_not_taken_for_a_healthy_suite(home):
    for mistake in ({"suite": "end"}, {"metric": "solve"}, {"finding": "flakey"}):
        with pytest.raises(UsageError, match="did you mean"):
            Warehouse(home).case_health(**mistake)


def test_the_manual_shows_what_its_commands_print(home):
    page = (PROJECT / "docs" / "repeats.md").read_text()
    examples = re.findall(r"```sh example\n(.*?)\n```\n\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2 and f"refresh {EXAMPLE.relative_to(PROJECT)}\n" in examples[0][0]
    for script, shown in examples:
        assert command(home, *shlex.split(script.splitlines()[-1])[1:]).stdout == shown
