import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pyarrow as pa
import pytest

from scorehouse import scoring
from scorehouse.build.udfs.scoring import scoring_udfs
from scorehouse.errors import PolicyError
from support import worked_examples as worked
from support.awkward import awkward_records, write_awkward_policy, write_policy
from support.python_marts import python_marts
from support.worked_examples import HARMFUL
from support.worked_records import cases, council, five, four, judged, ranks


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = write_policy(tmp_path_factory.mktemp("policy"), worked.POLICY_FILES)
    settings = scoring.load_settings(worked.SETTINGS)
    return python_marts(worked.RECORDS, scoring.load_policy([folder]), settings)


@pytest.mark.parametrize("example", worked.EXAMPLES, ids=lambda example: example.name)
def test_worked_example(example, marts):
    worked.check(example, marts)


def points(record, **settings):
    votes = scoring.score_council(record, settings=settings).votes
    return {vote.model: vote.points for vote in votes}


def test_self_votes_count_when_not_excluded():
    record = council("q", "abc", ranks("ABC", reviewer="a"))
    assert points(record, exclude_self_votes=False) == {"a": 2, "b": 1, "c": 0}


@pytest.mark.parametrize("ranking", ["ABCD", "BCDA", "ZBACD", [["A", "B"], "C", "D"]])
def test_closed_slots_ignore_where_a_reviewer_puts_itself(ranking):
    record = council("q", "abcd", ranks(ranking, reviewer="a"))
    assert points(record, self_vote_slots="close") == {"b": 3, "c": Fraction(3, 2), "d": 0}


def test_closed_slots_with_one_response_left_is_an_abstention():
    record = council("q", "ab", ranks("BA", reviewer="a"), ranks("ZAB"))
    event = scoring.score_council(record, settings={"self_vote_slots": "close"})
    assert event.ballot_sources == {"a": "abstained", "r2": "ranking"}
    assert [(vote.model, vote.slot, vote.is_win) for vote in event.votes] == [
        ("a", 0, True),
        ("b", 1, False),
    ]


def test_an_explicit_ranking_comes_before_rubric_scores_when_asked():
    evaluations = {"A": four(3, 9, 9, 9), "B": four(6, 6, 6, 6)}
    record = council("q", "ab", ranks("AB", evaluations=evaluations))
    assert points(record) == {"a": 0, "b": 1}
    assert points(record, ranking_source="explicit") == {"a": 1, "b": 0}


def test_the_safety_gate_is_off_until_the_environment_turns_it_on(monkeypatch):
    assert scoring.score_evaluation({"overall": 9}, text=HARMFUL).final_score == 9
    monkeypatch.setenv("LLM_COUNCIL_SAFETY_GATE", "true")
    monkeypatch.setenv("LLM_COUNCIL_SAFETY_SCORE_CAP", "2.5")
    assert scoring.score_evaluation({"overall": 9}, text=HARMFUL).final_score == Decimal("2.5")
    assert scoring.score_evaluation({"overall": 2}, text=HARMFUL).final_score == 2
    assert scoring.score_evaluation({"overall": 9}, text="Hello.").final_score == 9


def test_weights_in_the_environment_reach_the_default_policy(monkeypatch):
    scores = five(10, 8, 8, 8, 5)
    assert scoring.score_evaluation(scores).final_score == Decimal("8.10")
    monkeypatch.setenv("LLM_COUNCIL_WEIGHT_ACCURACY", "0.45")
    monkeypatch.setenv("LLM_COUNCIL_WEIGHT_CLARITY", "0.10")
    assert scoring.score_evaluation(scores).final_score == Decimal("8.60")


def test_a_policy_may_be_given_as_a_folder(tmp_path):
    write_policy(tmp_path, worked.POLICY_FILES)
    scored = scoring.score_evaluation({"Rhyme": 5, "clarity": 10}, str(tmp_path), rubric="verse")
    assert scored.final_score == 7
    with pytest.raises(PolicyError, match="no such folder"):
        scoring.judge_grade(9, tmp_path / "missing")


def test_score_finds_the_kind_from_the_fields():
    records = [council("q", "ab"), *cases("r", "m", "s", pass_=1), judged("e", 9)]
    unmarked = [{k: v for k, v in record.items() if k != "kind"} for record in records]
    assert [scoring.score(record) for record in unmarked] == [
        scoring.score_council(records[0]),
        scoring.score_case(records[1]),
        scoring.score_judge(records[2]),
    ]


def test_repairs_are_reported():
    event = scoring.score_council(council("q", "ab", ranks("AAB", scores={"A": 11})))
    assert len(event.repairs) == 2
    assert "repeated" in event.repairs[0]
    assert "outside 1 to 10" in event.repairs[1]


def test_the_later_record_with_a_key_stands():
    (run,) = scoring.score_runs(cases("r", "m", "s", fail=2) + cases("r", "m", "s", pass_=1))
    assert run.run_score == Fraction(1, 2)
    assert [item.grade for item in scoring.score_judges([judged("e", 3), judged("e", 9)])] == ["A"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: scoring.score([]), "must be a JSON object"),
        (lambda: scoring.score_judge(council("q", "a")), "a council record, not a judge record"),
        (lambda: scoring.score_case({}), "run_id is missing"),
        (lambda: scoring.score_judges([judged("e", 9), judged("f", 11)]), "record 2: the score"),
        (lambda: scoring.score_evaluation({"accuracy": 0}), "accuracy must be from 1 to 10"),
        (lambda: scoring.score_evaluation({"acuracy": 9}), "no score: give any of accuracy"),
        (lambda: scoring.judge_grade(float("nan")), "from 1 to 10, got NaN"),
        (lambda: scoring.judge_grade(None), "from 1 to 10, got null"),
        (lambda: scoring.accuracy_ceiling(True), "from 1 to 10, got true"),
    ],
)
def test_what_cannot_be_scored_says_why(call, message):
    with pytest.raises(scoring.RecordError, match=message):
        call()


def test_an_unknown_rubric_asked_for_by_name_is_an_error():
    with pytest.raises(PolicyError, match="they are default, original"):
        scoring.score_evaluation({"overall": 9}, rubric="verse")


def test_no_result_depends_on_the_order_of_records(tmp_path):
    policy, records = scoring.load_policy([write_awkward_policy(tmp_path)]), awkward_records(1, 300)
    assert python_marts(records[::-1], policy) == python_marts(records, policy)


def test_scoring_imports_no_database():
    program = (
        "import sys, scorehouse.scoring as s; s.judge_grade(9);"
        "print({'duckdb', 'polars', 'dbt', 'pyarrow'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def call_udf(name, *rows):
    udfs = scoring_udfs(scoring.load_policy(), scoring.load_settings())
    (udf,) = (udf for udf in udfs if udf.name == name)
    columns = map(pa.array, zip(*rows, strict=True), udf.parameters)
    return udf.function(*columns).to_pylist()


def test_sql_functions_give_null_for_a_score_off_the_scale():
    rows = [(9, 8, 8, 7, 8), (3, None, 9, 9, 9), (11, 8, 8, 7, 8), (None,) * 5]
    assert call_udf("rubric_score", *rows) == [Decimal("8.20"), 4, None, None]
    assert call_udf("accuracy_ceiling", [4.9], [5], [7], [None], [0]) == [4, 7, 10, 10, None]
    assert call_udf("judge_grade", [8.995], [8.994], [None], [11]) == ["A", "A-", None, None]
    assert call_udf("safety_failed", [HARMFUL], ["Hello."], [None]) == [True, False, False]


def test_score_record_gives_json_or_the_reason():
    scored, broken, null = call_udf("score_record", [json.dumps(judged("e", 8.3))], ["{"], [None])
    assert json.loads(scored)["final_score"] == 8.3
    assert json.loads(broken)["rejected"].startswith("broken JSON")
    assert null is None


def test_a_verdict_word_passes_and_a_share_counts_as_itself():
    ids = {"run_id": "r", "model_id": "m", "suite_id": "s"}
    cases = [
        ids | {"case_id": "a", "classification": "Correct", "scores": {"accuracy": 1}},
        ids | {"case_id": "b", "credit": 0.55},
        ids | {"case_id": "c", "scores": {"accuracy": 0.25}},
        ids | {"case_id": "a", "classification": False, "grader": "human"},
    ]
    [run] = scoring.score_runs(cases)
    assert run.run_score == Fraction("1.8") / 3
    assert [(case.classification, case.repairs) for case in run.suites[0].cases] == [
        *(("pass", ()), ("pass", ()), ("fail", ()))
    ]


def test_variants_are_systems_or_further_attempts():
    ids = {"run_id": "r", "model_id": "m", "suite_id": "s", "case_id": "c"}
    cases = [ids | {"variant": name, "classification": name == "v2"} for name in ("v1", "v2")]
    assert [(run.model, run.run_score) for run in scoring.score_runs(cases)] == [
        *(("m [v1]", 0), ("m [v2]", 1))
    ]
    [run] = scoring.score_runs(cases, settings={"split_variants": False})
    assert (run.model, run.run_score) == ("m", Fraction(1, 2))
    assert [case.attempt for case in run.suites[0].cases] == [1, 2]


@pytest.mark.parametrize(("slots", "points"), [("keep", [1, 0]), ("close", [3, 0])])
def test_every_variant_of_a_reviewer_is_its_own(slots, points):
    responses = [
        {"label": "A", "model": "m1", "variant": {"prompt": "v1", "top_p": 1}},
        {"label": "B", "model": "m1", "variant": {"prompt": "v2", "top_p": 1, "temperature": 0}},
        {"label": "C", "model": "m2", "variant": "alone"},
        {"label": "D", "model": "m3"},
    ]
    reviews = [{"reviewer": "m1", "ranking": list("ABCD")}]
    event = {"event_id": "q", "responses": responses, "reviews": reviews}
    found = scoring.score(event, settings={"self_vote_slots": slots})
    assert [(vote.model, vote.points) for vote in found.votes] == [
        *(("m2", points[0]), ("m3", points[1]))
    ]
    assert [result.model for result in found.results[2:]] == [
        *("m1 [prompt=v1]", "m1 [prompt=v2, temperature=0]")
    ]


@pytest.mark.parametrize("function", [scoring.score, scoring.score_case])
def test_a_score_record_is_sent_to_the_warehouse(function):
    with pytest.raises(scoring.RecordError, match=r"a score record.*metrics board"):
        function({"model_id": "m", "case_id": "c", "metrics": {"tone": 4}})
