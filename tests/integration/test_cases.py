"""`marts.item_details`, `cases` and `explain SUITE/CASE`, on records few enough to read."""

import csv
import io
import json
import re
import shlex
import shutil
from decimal import Decimal

import duckdb
import pytest

from scorehouse import Warehouse
from scorehouse.errors import UsageError
from support.made_up import case, council, judgement, scored
from support.warehouses import PROJECT, command, published

MARK = "zq8private5xw"
SPENT = {"cost_usd": 0.5, "input_tokens": 10, "output_tokens": 2}
JOINED = "board, category, model, run_id, item_id"


def quiz(run, model, case_id, outcome, **more):
    day = {"old": 1, "new": 2}[run]
    said = {"input": f"ask {case_id}", "output": f"{model} {run} {MARK}", "cost_usd": 1}
    ids = {"run_id": run, "model_id": model, "suite_id": "a/b", "timestamp": f"2026-01-0{day}"}
    return case(case_id, outcome, **ids, **said | more)


def graded(case_id, metric, value, **more):
    said = {"input": f"ask {case_id}", "reason": f"{metric} of {case_id}", **SPENT}
    return scored(case_id, value, metric=metric, groups={"both": 1}, **said | more)


def records():
    german = {"tags": {"language": "de"}, "description": "Greets", "expected": "Hallo"}
    noted = [
        {
            "reviewer": r,
            "ranking": ["A", "B"],
            "evaluations": {"A": {"overall": 3, "notes": f"by {r}"}},
        }
        for r in "sr"
    ]
    answers = [
        {"label": "A", "model": "m1", "text": "é" * 4001, "cost_usd": 2},
        {"label": "B", "model": "m2", "text": MARK, "cost_usd": 3},
    ]
    written = [{"reviewer": "r", "ranking": ["B", "A"], "text": "B is right."}]
    return [
        *(quiz("old", "m1", name, "pass") for name in ("c/1", "c2", "c3")),
        quiz("new", "m1", "c/1", "fail", reason="wrong", output="=1+1", **german),
        quiz("new", "m1", "c2", "pass"),
        quiz("new", "m1", "c2", "error", attempt=2, error="timeout"),
        quiz("new", "m1", "c3", "pass"),
        *(quiz("new", "m2", name, "pass") for name in ("c/1", "c2")),
        quiz("new", "m2", "c3", "refusal"),
        *(graded("g1", *each) for each in (("f1", 0.9), ("em", 1), ("tone", 2), ("delay", 1))),
        *(graded("g2", *each) for each in (("f1", 0.2), ("em", 1), ("tone", 5), ("delay", 9))),
        graded("g3", "f1", None, error="crashed", reason=None),
        scored("g1", 3, grader="human", reason="curt", input="a copy"),
        *(
            scored("live", day, run_id=None, suite_id="feed", timestamp=f"2026-01-0{day}")
            | {"output": f"day {day}", "cost_usd": 4}
            for day in (2, 3)
        ),
        *(
            scored("mended", value, metric="ok", run_id=None, suite_id="stream", timestamp=day)
            for day, value in (("2025-01-03", 0), ("2025-01-04", 0.5), ("2026-01-03", 1))
        ),
        *(case("dead", "fail", run_id="r2", model_id=f"t{n}", suite_id="hard") for n in range(5)),
        council("noted", query="Why?", responses=answers, reviews=noted),
        council("written", query="How?", responses=answers, reviews=written),
        judgement("e1", 9, model="m1", task_id="t", input="Do it.", reason="Neat.", **SPENT),
        judgement(
            "e2", 4, model="m2", task_id="t", red_flags=[{"name": "rude", "explanation": "x"}]
        ),
    ]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    made = Warehouse(tmp_path_factory.mktemp("cases"))
    (made.home / "policy").mkdir()
    (made.home / "policy" / "metrics.csv").write_text("metric,direction\ndelay,lower\n")
    (made.home / "scorehouse.toml").write_text('as_of = "2026-02-01T00:00:00Z"\n')
    made.refresh(records())
    return made


def details(warehouse, columns, board, item):
    query = f"select {columns} from marts.item_details where board = ? and item_id = ? order by all"
    return warehouse.sql(query, [board, item]).rows()


def test_a_sum_over_one_board_counts_each_attempt_once(warehouse):
    totals = warehouse.sql("select board, sum(cost_usd), sum(tokens) from item_details group by 1")
    assert {board: rest for board, *rest in totals.rows()} == {
        "suites": [Decimal("11.5"), 36],  # ten cases at 1, and three graded attempts at 0.5
        "metrics": [Decimal("19.5"), 36],  # and two scores with no run, at 4
        "council": [10, None],
        "rubric": [2, None],
        "judge": [Decimal("0.5"), 12],
    }


def test_every_item_score_finds_its_attempts(warehouse):
    found = warehouse.sql(
        f"select board, count(details.item_id) >= any_value(attempt_count) as has_all "
        f"from item_scores left join item_details as details using ({JOINED}) "
        "where details.recorded_at is not distinct from item_scores.recorded_at "
        f"or details.item_id is null group by {JOINED}, metric, item_scores.recorded_at"
    )
    assert found["has_all"].all()
    assert found.height == warehouse.sql("select count(*) from item_scores").item()
    assert found["board"].n_unique() == 5


def test_each_board_has_its_texts(warehouse):
    reasons = "delay: delay of g1\nem: em of g1\nf1: f1 of g1\ntone (human): curt\ntone: tone of g1"
    assert details(warehouse, "input, reason", "metrics", "g1") == [("ask g1", reasons)]
    assert details(warehouse, "category, input", "metrics", "s/g1") == [("both", "ask g1")]
    assert details(warehouse, "category", "suites", "g1") == [("s:em",), ("s:f1",)]
    assert details(warehouse, "reason", "metrics", "g3") == [("f1: error: crashed",)]
    assert details(warehouse, "day(recorded_at), output", "metrics", "live") == [
        (2, "day 2"),
        (3, "day 3"),
    ]
    assert details(warehouse, "input, output, reason", "rubric", "noted") == [
        ("Why?", "é" * 4000, "r: by r\ns: by s")
    ]
    assert details(warehouse, "model, reason", "council", "written") == [
        ("m1", "This is Response A.\nr: B is right."),
        ("m2", "This is Response B.\nr: B is right."),
    ]
    assert details(warehouse, "input, reason", "judge", "e1") == [("Do it.", "Neat.")]
    assert details(warehouse, "reason", "judge", "e2") == [("red flag: rude: x",)]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"suite": "a/b", "failed": True}, "m1 c/1 0, m2 c3 0, m1 c2 0.5"),
        ({"suite": "a/b", "failed": True, "board": "suites", "limit": 1}, "m1 c/1 0"),
        ({"run": "old"}, "m1 c/1 1, m1 c2 1, m1 c3 1"),
        ({"run": "old", "failed": True}, ""),
        ({"where": {"language": "de"}}, "m1 c/1 0"),
        ({"suite": "s", "failed": True}, "m1 g3 None, m1 g2 0.2"),
        ({"suite": "both", "metric": "tone"}, "m1 g1 2, m1 g2 5"),
        ({"suite": "s:delay"}, "m1 g2 9, m1 g1 1"),
        ({"suite": "feed"}, "m1 live 2.5"),
        ({"suite": "stream", "failed": True}, "m1 mended 0.5"),
        ({"suite": "stream", "window": "90d"}, "m1 mended 1"),
        ({"suite": "stream", "window": "90d", "failed": True}, ""),
        ({"finding": "never_passed"}, "t0 dead 0"),
        ({"board": "council", "model": "m1"}, "m1 written 0, m1 noted 1"),
        ({"board": "rubric"}, "m1 noted 3"),
        ({"suite": "review"}, "m2 e2 3.5, m1 e1 9"),
        ({"differ": ("m1", "m2")}, "m1 c3 1, m2 c3 0, m1 c/1 0, m2 c/1 1, m1 c2 0.5, m2 c2 1"),
        ({"differ": ("old", "new")}, "m1 c/1 1, m1 c/1 0, m1 c2 1, m1 c2 0.5"),
        ({"differ": ("m1", "m2"), "board": "judge"}, "m1 e1 9, m2 e2 3.5"),
    ],
)
def test_which_cases_are_listed_and_in_what_order(warehouse, choice, expected):
    rows = warehouse.cases(**choice).select("model", "item_id", "score").rows()
    assert ", ".join(" ".join(map(str, row)).removesuffix(".0") for row in rows) == expected


def test_a_case_shows_its_worst_attempt(warehouse):
    listed = warehouse.cases(run="new", model="m1", failed=True)
    assert listed.select("attempt", "attempt_count", "reason").rows() == [
        (1, 1, "wrong"),
        (2, 2, "error: timeout"),
    ]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"run": "nwe"}, "no run is called 'nwe'; did you mean new"),
        ({"model": "m9"}, "no model is called"),
        ({"suite": "nothing"}, "no suite, category or skill is called"),
        ({"metric": "tonal"}, "did you mean tone"),
        ({"where": {"lang": "de"}}, "no item here has the tag 'lang'. The tags are 'language'"),
        ({"where": {"language": ["de", "xx"]}}, "has 'xx' for the tag 'language'"),
        ({"finding": "odd"}, "never_passed"),
        ({"board": "judge", "failed": True}, "nothing on it passes or fails"),
        ({"differ": ("new", "r2")}, "none in common"),
        ({"limit": 0}, "at least 1"),
    ],
)
def test_a_mistake_is_refused_and_not_taken_for_no_failures(warehouse, choice, message):
    with pytest.raises(UsageError, match=message):
        warehouse.cases(**choice)


def test_the_command_names_a_case_by_its_description_and_guards_a_spreadsheet(warehouse):
    arguments = ("cases", "--failed", "--where", "language=de")
    done = command(warehouse.home, *arguments)
    assert done.stdout.split("\n") == [
        "-- Greets (a/b/c/1) --",
        "  tags     | language=de",
        "  input    | ask c/1",
        "  expected | Hallo",
        "* m1, run new: fail",
        "  output   | =1+1",
        "  reason   | wrong",
        "",
        "Shown: 1 of 1, the worst first.",
        "",
    ]
    assert "On delay and tone nothing passes or fails" in done.stderr
    [row] = csv.DictReader(io.StringIO(command(warehouse.home, *arguments, "--format=csv").stdout))
    assert (row["output"], json.loads(row["grades"])) == ("'=1+1", {"pass": 0})


def printed_command(said):
    [line] = [line for line in said.splitlines() if line.lstrip().startswith("scorehouse cases")]
    return shlex.split(line)[1:]


def test_a_failed_gate_shows_the_worst_case_and_the_command_for_the_rest(warehouse):
    runs = ["--baseline", "old", "--candidate", "new", "--model", "m1", "--min-score", "0.9"]
    said = command(warehouse.home, "gate", *runs, expect=1).stdout
    shown = said[said.index("-- Greets (a/b/c/1) --") :]
    for line in ("input    | ask c/1", f"output   | m1 old {MARK}", "| =1+1", "reason   | wrong"):
        assert line in shown
    assert re.search(r"a/b +Greets +c/1 +1.000 +0.000", said)

    listed = command(warehouse.home, *printed_command(said), "--format", "json").stdout
    first = [(row["run_id"], row["output"], row["reason"]) for row in json.loads(listed)[:2]]
    assert first == [("old", f"m1 old {MARK}", None), ("new", "=1+1", "wrong")]

    posted = command(warehouse.home, "gate", *runs, "--format", "markdown", expect=1).stdout
    assert "| `Greets` |" in posted and "```text\n=1+1\n```" in posted


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--board", "suites"], ["Greets (a/b/c/1)", "reason   | wrong", f"m2 new {MARK}"]),
        (["--board", "judge"], ["input    | Do it.", "reason   | Neat.", "red flag: rude"]),
        (["--board", "council"], ["input    | How?", f"output   | {MARK}"]),
    ],
)
def test_compare_shows_the_text_where_they_differ_most(warehouse, options, expected):
    said = command(warehouse.home, "compare", "m1", "m2", *options).stdout
    assert [text for text in expected if text not in said] == [], said
    assert expected[-1] in command(warehouse.home, *printed_command(said)).stdout


def test_explain_gives_every_systems_answer_and_grades(warehouse):
    steps = warehouse.explain("a/b/c/1")
    assert steps.filter(section="answers").select("model", "run_id", "output").rows() == [
        ("m1", "new", "=1+1"),
        ("m1", "old", f"m1 old {MARK}"),
        ("m2", "new", f"m2 new {MARK}"),
    ]
    assert steps.filter(section="grades")["value"].to_list() == [0, 1, 1]
    printed = command(warehouse.home, "explain", "a/b/c/1").stdout
    assert ("m2 new" in printed, "m1 old" in printed, "--all" in printed) == (True, False, True)

    tone = warehouse.explain("s:f1/g1").filter(section="grades", metric="tone")
    assert tone.select("grader", "value").rows() == [("(none)", 2), ("human", 3)]
    assert "never passed" in warehouse.explain("hard/dead")["text"][0]
    with pytest.raises(UsageError, match="did you mean case 'hard/dead'"):
        warehouse.explain("hard/deed")


def test_the_manuals_queries(warehouse):
    page = (PROJECT / "docs" / "cases.md").read_text()
    by_tag, worst, cost = (
        published(warehouse.home, query.replace("'sums'", "'a/b'").replace("'size'", "'language'"))
        for query in re.findall(r"```sql sums\n(.*?)```", page, re.DOTALL)
    )
    assert [(row["tag_value"], row["model"], row["score"]) for row in by_tag] == [("de", "m1", 0)]
    assert [(row["input"], row["score"]) for row in worst[:3]] == [
        ("ask c/1", 0),
        ("ask c3", 0),
        ("ask c2", 0.5),
    ]
    # m1 paid for four attempts, of which two passed; m2 for three, of which two passed.
    assert {row["model"]: row["cost_per_pass"] for row in cost} == {"m1": 2, "m2": 1.5}


def test_text_leaves_the_published_files_bytes_as_soon_as_it_is_turned_off(warehouse, tmp_path):
    copy = Warehouse(shutil.copytree(warehouse.home, tmp_path / "home"))
    file = copy.home / "scorehouse.duckdb"
    assert MARK.encode() in file.read_bytes()
    # More text than the next build will write over, in a file too full to be worth compacting.
    with duckdb.connect(str(copy.home / "build" / "scorehouse-build.duckdb")) as build:
        build.execute(
            "set force_compression = 'uncompressed'; "
            "insert into intermediate.int_judge_texts (record_no, output) "
            f"select -range, repeat('{MARK}', 80) from range(10_000); checkpoint; "
            "create table of_a_hook as select hash(range) from range(4_000_000); checkpoint"
        )

    copy.refresh(settings={"publish_text": False})

    assert MARK.encode() not in file.read_bytes()
    counted = "select count(coalesce(description, input, output, expected, reason)), sum(tokens)"
    assert copy.sql(f"{counted} from item_details").rows() == [(0, 84)]
    assert copy.sql("select count(distinct policy_hash) from audit.builds").item() == 1
    with pytest.warns(UserWarning, match="publish_text = true"):
        assert copy.cases(suite="a/b", failed=True).height == 3
