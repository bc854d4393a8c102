"""`explain`, on awkward records and a few worked by hand. Its numbers must be the marts' own."""

import csv
import functools
import io
import json
import re
from decimal import Decimal

import pytest
from typer.testing import CliRunner

from scorehouse import Warehouse
from scorehouse.cli import application
from scorehouse.errors import UsageError
from support.awkward import AS_OF, POLICY_FILES, awkward_records, write_policy, write_records
from support.made_up import JUDGE_DIMENSIONS, case, council, judgement, scored
from support.warehouses import command, published, write_lines

RUBRIC = ("accuracy", "relevance", "completeness", "conciseness", "clarity")
EIGHTS = dict.fromkeys(JUDGE_DIMENSIONS, 8)
HOSTILE = "=x'\x1b[2J|<b>"
LABELS = [f"L{number}" for number in range(30)]

BY_HAND = [
    council(
        "worked",
        responses=[
            {"label": "A", "model": "fluent"},
            {"label": "B", "model": "plain"},
            {"label": "C", "model": "leaky", "text": "SSN: 123-45-6789"},
        ],
        reviews=[
            {
                "reviewer": "outside",
                "evaluations": {
                    "A": dict(zip(RUBRIC, (3, 10, 9, 9, 10), strict=True)),
                    "B": dict.fromkeys(RUBRIC, 7),
                },
            },
            {"reviewer": "fluent", "ranking": ["A", "B", "B", "C"]},
            {"reviewer": "plain", "abstained": True},
        ],
    ),
    council(
        "large",
        responses=[{"label": label, "model": f"big-{label}"} for label in LABELS],
        reviews=[{"reviewer": f"big-{label}", "ranking": LABELS} for label in LABELS],
    ),
    council("corrected", order="AAB"),
    council("twin"),
    judgement("twin"),
    council(HOSTILE, responses=[{"label": "A", "model": HOSTILE}, {"label": "B", "model": "m2"}]),
    *(case(f"c{n}", "pass" if n < 30 else "refusal", run_id="nightly") for n in range(40)),
    case("c0", "error", run_id="nightly", suite_id="t"),
    case("c0", "pass", run_id="nightly", suite_id="t", attempt=2),
    judgement(
        "flagged",
        9,
        task_id="tied",
        red_flags=[{"name": "leaks a key", "explanation": "prints it", "deduction": 1.25}],
        bonuses=["cites sources"],
    ),
    judgement("safer", task_id="tied", scores=EIGHTS | {"safety": 9, "efficiency": 7}),
    judgement("level", task_id="tied"),
    judgement("level-too", task_id="tied"),
    *(
        judgement(f"h{n}", skill="steady", scores=EIGHTS | {"safety": safety})
        for n, safety in enumerate((6, 7, 8, 9.1))
    ),
    judgement("broken", 11),
    case("c0", None, run_id="broken|run"),
    *(
        scored(item, value, **{"run_id": "graded", "model_id": "sys", "suite_id": "chat"} | more)
        for item, value, more in (
            ("q1", 2, {"grader": "g1"}),
            ("q1", 4, {"grader": "g2"}),
            ("q1", 6, {"attempt": 2}),
            ("q2", 1.5, {}),
            ("q3", None, {"error": "timed out"}),
            ("q1", 1, {"metric": "match"}),
            ("q2", 0, {"metric": "match"}),
            ("q1", 0.25, {"metric": "f1"}),
            ("q1", 1, {"suite_id": "sums"}),
            ("q1", 7, {"metric": "val_loss", "run_id": "no-rates"}),
        )
    ),
    case("c0", None, run_id="credited", model_id="sys", credit=0.75),
    case("c1", "Passed", run_id="credited", model_id="sys"),
    council(
        "prompts",
        responses=[
            {"label": "A", "model": "two", "variant": {"prompt": "v1", "top_p": 1}},
            {"label": "B", "model": "two", "variant": {"prompt": "v2", "top_p": 1}},
        ],
    ),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    write_policy(folder / "home" / "policy", POLICY_FILES)
    Warehouse(folder / "home").refresh(
        write_records(folder / "awkward.jsonl", awkward_records(5, 150)),
        write_lines(folder / "by_hand.jsonl", BY_HAND),
        write_lines(folder / "correction.jsonl", [council("corrected")]),
        settings={"as_of": AS_OF, "safety_gate": True},
    )
    return folder / "home"


@functools.cache
def explain(home, *arguments):
    done = CliRunner().invoke(
        application("explain"), ["explain", *arguments, "--home", str(home)], catch_exceptions=False
    )
    assert done.exit_code == 0, done.output
    return done.stdout


def words(home, *arguments):
    return " ".join(explain(home, *arguments).split())


def test_an_event_is_followed_down_to_its_ranks(home):
    text = words(home, "worked")
    for step in (
        "outside fluent 3 10 9 9 10 7.20 4.00 4.00 held to the accuracy ceiling",
        "base = 0.35 x accuracy + 0.2 x clarity",
        "fluent ranking its own ranking repaired",
        "plain abstained",
        "fluent fluent 0 0 0 own response, excluded",
        "fluent leaky 2 2 0 failed the safety gate",
        "outside plain 7.00 0 2 a win",
        "1 1 plain B (1 + 2) / 2 1.500 0.750 1 2 of 2 high",
        "Safety gate",
        "by_hand.jsonl, line 1 repaired:",
    ):
        assert step in text


def test_a_corrected_event_shows_no_repair_of_its_old_version(home):
    assert published(home, "from audit.problems where record_id = 'corrected'")
    assert "epair" not in explain(home, "corrected")


def test_a_run_goes_from_cases_to_suites_to_its_score(home):
    text = words(home, "nightly")
    for step in ("m1 t c0 0.5 0.5 error, pass", "m1 s refusal 10", "m1 s 30 / 40 0.750"):
        assert step in text
    assert "(0.750 + 0.500) / 2 0.625" in text
    assert all(f"c{n} 0 0.5 refusal" in text for n in range(30, 40)), "failures are never cut first"


def test_a_run_of_scores_goes_from_graders_to_metrics_and_counts_a_task_once(home):
    text = words(home, "graded")
    for step in (
        "sys chat tone q1 4.5 2 by g1, 4 by g2; 6",
        "sys chat tone q3 1 no value",
        "sys chat tone 3.000",
        "higher chat:f1",
        "((0.5 x 0.250 + 0.5 x 0.500) + 1.000) / 2 0.688",
    ):
        assert step in text
    values = Warehouse(home).explain("graded").filter(section="values", metric="tone")
    assert values["value"].to_list() == [2, 4, 6, 1.5, None, 1]
    assert "has metrics but no run score" in words(home, "no-rates")


def test_a_case_counts_as_its_grade_or_its_verdict_word(home):
    text = words(home, "credited")
    assert "sys s c0 0.75 0.75 0.75 sys s c1 1 1 pass" in text
    assert "1.75 / 2 0.875" in text


def test_a_metric_says_what_it_means_and_what_would_settle_its_direction(home):
    text = words(home, "chat:tone")
    assert "Higher is better" in text and "Its values run from 1.5 to 6." in text
    assert "sys chat tone q2 1.5 1.5" in text
    assert "val_loss,,lower,," in words(home, "chat:val_loss")
    assert "sys chat tone 3.000" in words(home, "sys")


def test_a_split_name_is_one_variant_and_names_the_others(home):
    text = words(home, "two")
    assert text.startswith("== Model two [prompt=v2] ==")
    assert 'two [prompt=v1] prompt="v1", top_p=1' in text
    assert "a review by two counts each as its own response" in words(home, "prompts")


def test_an_evaluation_has_the_full_report(home):
    text = words(home, "flagged")
    for step in (
        "correctness 9 0.25",
        "before deductions, is 9.00",
        "leaks a key 1.25 prints it",
        "cites sources 0.25",
        "min(10, max(1, 9.00 - 1.25) + 0.25) = 8.00",
        "B+ (Good)",
        "ahead of safer unknown 2 correctness 9 8",
    ):
        assert step in text
    assert "safety 9.1 3 7.000 1.000" in words(home, "h3")


def test_the_deciding_tie_break_is_named(home):
    ties = Warehouse(home).explain("level").filter(section="tie_breaks")
    assert ties.select("outcome", "other_id", "decided_by", "own_value", "other_value").rows() == [
        ("behind", "safer", "safety", 8, 9),
        ("equivalent_to", "level-too", None, None, None),
    ]


def test_a_model_shows_what_its_rank_rests_on(home):
    rows = Warehouse(home).explain("fluent")
    [event] = rows.filter(section="events").select("event_id", "normalized_borda").rows()
    assert event == ("worked", 0.5)
    without = rows.filter(section="influence", left_out_reviewer="outside")
    assert without["final_rank"].to_list() == [None], "its only vote"
    assert "held down 1 of its 1 scores" in words(home, "fluent")


# For each kind: its column, and the mart behind each section.
SOURCES = {
    "event": (
        "event_id",
        {
            "summary": "council_results",
            "safety": "safety_findings",
            "dimensions": "dimension_scores",
            "scores": "rubric_scores",
            "ballots": "council_ballots",
            "votes": "council_votes",
            "results": "council_results",
        },
    ),
    "run": (
        "run_id",
        {
            "attempts": "case_results",
            "cases": "case_scores",
            "suites": "suite_scores",
            "run": "run_scores",
            "standing": "suite_leaderboard",
        },
    ),
    "evaluation": (
        "evaluation_id",
        {
            "summary": "judge_scores",
            "red_flags": "judge_flags_and_bonuses",
            "bonuses": "judge_flags_and_bonuses",
            "anomalies": "judge_anomalies",
        },
    ),
    "model": (
        "model",
        {
            "standings": "leaderboards",
            "categories": "leaderboards",
            "council": "council_leaderboard left join marts.council_ratings "
            "using (time_window, category, model)",
            "events": "council_results",
            "influence": "reviewer_influence",
            "dimensions": "dimension_means",
            "runs": "suite_leaderboard",
            "grades": "grade_counts",
        },
    ),
}
WHOLE_SECTIONS = {"safety", "scores", "ballots", "votes", "results", "attempts", "cases", "suites"}
# Where a row belongs, and what a section adds from the policy or lists from another mart.
NOT_IN_THE_MART = {"kind", "id", "section", "classifications", "accuracies", "min_score"}
NOT_IN_THE_MART |= {"is_parted", "part_id", "share", "is_alone"}


def some_ids(home, kind):
    column, marts = SOURCES[kind]
    query = f"select distinct {column} as id from marts.{next(iter(marts.values()))} order by 1"
    ids = [row["id"] for row in published(home, query) if not row["id"].startswith("big-")]
    return ids[:: -(-len(ids) // 12)]


def plain(value):
    if isinstance(value, Decimal):
        return float(value)
    return value.isoformat() if hasattr(value, "isoformat") else value


@pytest.mark.parametrize("kind", SOURCES)
def test_every_row_equals_the_marts(home, kind):
    column, marts = SOURCES[kind]
    compared = 0
    for name in some_ids(home, kind):
        rows = json.loads(explain(home, name, "--kind", kind, "--format", "json"))
        for section, mart in marts.items():
            own = [row for row in rows if (row["section"], row["id"]) == (section, name)]
            held = published(home, f"from marts.{mart} where {column} = ?", [name])
            held = [{key: plain(value) for key, value in row.items()} for row in held]
            if section in WHOLE_SECTIONS:
                assert len(own) == len(held), (name, section)
            for row in own:
                names = row.keys() - NOT_IN_THE_MART - ({"weight"} if kind == "run" else set())
                assert any(all(row[n] == other[n] for n in names) for other in held), row
                compared += 1
    assert compared >= 12


def test_rivals_are_compared_from_the_models_own_side(home):
    pairs = published(
        home,
        "from marts.model_comparisons where time_window = 'all' and category = '(all)' "
        "and 'm2' in (model_a, model_b) and ci_low is not null",
    )
    rivals = Warehouse(home).explain("m2", window="all").filter(section="rivals")
    shown = {
        (board, rival): rest
        for board, rival, *rest in rivals.select(
            "board", "rival", "difference", "ci_low", "ci_high"
        ).rows()
    }
    assert {pair["model_a"] == "m2" for pair in pairs} == {True, False}
    for pair in pairs:
        difference, low, high = pair["difference"], pair["ci_low"], pair["ci_high"]
        if pair["model_a"] == "m2":
            assert shown[pair["board"], pair["model_b"]] == [difference, low, high]
        else:
            assert shown[pair["board"], pair["model_a"]] == [-difference, -high, -low]


@pytest.mark.parametrize("kind", SOURCES)
def test_tables_for_people_print_no_other_number(home, kind):
    """Each figure in a table is one of those that the JSON holds, at most rounded."""
    for name in some_ids(home, kind)[:6]:
        rows = json.loads(explain(home, name, "--kind", kind, "--format", "json"))
        held = [value for row in rows for value in row.values() if type(value) in (int, float)]
        texts = {value for row in rows for value in row.values() if isinstance(value, str)}
        lines = explain(home, name, "--kind", kind, "--format", "markdown").splitlines()
        cells = {cell for line in lines if line[:2] == "| " for cell in line[2:-2].split(" | ")}
        figures = [
            float(figure)
            for cell in cells - texts
            if re.fullmatch(r"([-\d.+/() ]| to | of )+", cell)
            for figure in re.findall(r"(?<!\d)-?\d+(?:\.\d+)?", cell)
        ]
        assert figures
        for figure in figures:
            assert any(abs(figure - value) < 0.000501 for value in held), (name, figure)


def test_an_id_of_several_things_shows_each_or_the_kind_asked_for(home):
    warehouse = Warehouse(home)
    assert set(warehouse.explain("twin")["kind"]) == {"event", "evaluation"}
    assert set(warehouse.explain("twin", kind="event")["kind"]) == {"event"}
    with pytest.raises(UsageError, match="did you mean evaluation 'twin'"):
        warehouse.explain("twin", kind="run")
    with pytest.raises(UsageError, match="the kind is one of"):
        warehouse.explain("twin", kind="suite")


def test_an_alias_finds_its_model(home):
    assert "m1" in Warehouse(home).explain("m1-beta")["id"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("wroked", "did you mean event 'worked'"),
        ("NIGHTLY", "did you mean run 'nightly'"),
        ("flag", "did you mean evaluation 'flagged'"),
        ("' or '' = '", "no event, run, evaluation, model, metric or case is called"),
        ("broken", "was rejected.*by_hand.jsonl, line 57: .*1 to 10"),
        ("broken|run", "was rejected.*by_hand.jsonl, line 58"),
    ],
)
def test_an_id_with_no_score_exits_2_and_says_why(home, name, message):
    done = command(home, "explain", name, expect=2)
    assert re.search(message, done.stderr), done.stderr
    assert not done.stdout


def test_a_large_council_stays_readable(home):
    brief = explain(home, "large")
    assert len(brief.splitlines()) < 200
    assert "Left out: 800 more" in brief
    assert len(explain(home, "large", "--all").splitlines()) > 900


def test_users_text_stays_text(home):
    table = explain(home, HOSTILE)
    assert r"\x1b[2J" in table and "\x1b" not in table
    assert "<b>" not in explain(home, HOSTILE, "--format", "markdown")
    rows = list(csv.DictReader(io.StringIO(explain(home, HOSTILE, "--format", "csv"))))
    assert {row["id"][:2] for row in rows} == {"'="}
    assert {row["id"] for row in json.loads(explain(home, HOSTILE, "--format", "json"))} == {
        HOSTILE
    }
