import json
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorehouse import scoring
from scorehouse.records import limits
from scorehouse.records.decoding import decode_json
from scorehouse.records.labels import plain_label
from scorehouse.records.model import BAD_SCORE, RecordError
from scorehouse.records.parse import parse_record
from scorehouse.records.values import to_score
from support.awkward import awkward_records
from support.worked_records import council, judged, ranks

CASE = {"run_id": "r", "model_id": "m", "suite_id": "s", "case_id": "c"}
PASSED = CASE | {"classification": "pass"}
TWICE = [{"label": "A", "model": "a"}, {"label": "Response A", "model": "b"}]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ("text", "must be a JSON object"),
        ({"note": 1}, "no kind, and no key"),
        ({"kind": "vote"}, "kind must be council, case, judge or score"),
        (council(None, "ab"), "event_id is missing"),
        (council(["q"], "ab"), "event_id must be text"),
        (council("q", ""), "responses are missing"),
        (council("q", "aa"), 'the model "a" is twice'),
        (council("q", "", responses=TWICE), 'the label "A" is twice'),
        (council("q", "", responses=TWICE[:1] * 1001), "over the limit of 1,000"),
        (council("q", "", responses=[TWICE[0] | {"cost_usd": -1}]), "must not be negative"),
        (council("q", "ab", reviews="none"), "reviews must be a list"),
        (council("q", "ab", timestamp="someday"), "someday"),
        (CASE, "no outcome"),
        (CASE | {"scores": {"accuracy": 7}}, "from 0 to 1"),
        (PASSED | {"credit": 1.01}, "credit must be at most 1"),
        (PASSED | {"attempt": 1.5}, "whole number"),
        (judged("e", 8, timestamp=None), "timestamp is missing"),
        (judged("e", 8, safety=None), "safety is missing"),
        (judged("e", 8, safety=10.01), "safety must be from 1 to 10"),
        (judged("e", 8, safety=True), "safety must be from 1 to 10"),
        (judged("e", 8, weights={"safety": 0.999}), "sum to 0.999"),
        (judged("e", 8, weights={"style": 1}), "no dimension"),
        (judged("e", 8, red_flags=[{"name": "x", "deduction": -1}]), "must not be negative"),
    ],
)
def test_a_record_that_cannot_be_scored_says_why(record, reason):
    with pytest.raises(RecordError, match=reason):
        parse_record(record)


@pytest.mark.parametrize("value", [0, 0.999, 10.000001, "high", True, float("nan"), [8], {}])
def test_a_score_off_the_scale_is_bad(value):
    assert to_score(value) == BAD_SCORE


def test_scores_are_exact_to_six_places():
    given = [1, 8.995, " 7.5 ", 8.0000005, None, ""]
    expected = [1, Decimal("8.995"), Decimal("7.5"), Decimal("8.000001"), None, None]
    assert [to_score(value) for value in given] == expected


def test_spellings_of_one_label():
    assert {plain_label(text) for text in ("A", "a", " Response A", "response_a")} == {"A"}
    assert [plain_label(text) for text in ("Response", "left")] == ["Response", "left"]


def test_defaults_and_ids():
    event = parse_record(council("007", [7, "007"]))
    assert (event.event_id, event.category, event.recorded_at) == ("007", "uncategorized", None)
    assert [(r.model, r.display_position) for r in event.responses] == [("7", 1), ("007", 2)]
    assert parse_record(judged("e", 8)).model == "unknown"
    case = parse_record(PASSED | {"timestamp_utc": "2026-01-02T03:00:00+02:00"})
    assert (case.attempt, case.recorded_at) == (1, datetime(2026, 1, 2, 1))


def test_the_leaderboards_own_name_is_kept_apart():
    event = parse_record(council("q", "a", category="(all)"))
    assert (event.category, len(event.repairs)) == ('"(all)"', 1)


def test_the_sources_own_shape():
    event = parse_record(
        {
            "event_id": "q",
            "label_to_model": {"Response B": "b", "Response A": "a"},
            "rankings": [
                {"model": "a", "parsed_ranking": {"ranking": ["Response B", "Response A"]}},
                {"model": "b", "parsed_ranking": {"abstained": True}},
            ],
        }
    )
    assert [(r.label, r.model, r.display_position) for r in event.responses] == [
        ("A", "a", None),
        ("B", "b", None),
    ]
    assert [(r.reviewer, r.ranking, r.abstained) for r in event.reviews] == [
        ("a", (("B",), ("A",)), False),
        ("b", (), True),
    ]


@pytest.mark.parametrize(
    ("reviews", "ranking", "reason"),
    [
        ([ranks("ABA")], "AB", 'repeated the label "A"'),
        ([ranks("ZAB")], "ZAB", 'unknown label "Z"'),
        ([ranks("AB", scores={"Z": 5})], "AB", 'unknown label "Z"'),
        ([ranks("AB", scores={"A": "ten"})], "AB", "outside 1 to 10"),
        ([ranks("AB", scores=[9, 8])], "AB", "not keyed by label"),
        ([ranks("AB", reviewer="r"), ranks("BA", reviewer="r")], "BA", "its last review stands"),
        ([ranks("AB"), ranks("BA", reviewer=None)], "AB", "names no reviewer"),
        ([ranks("AA", text='```json\n{"ranking": ["B", "A"]}\n```')], "BA", "from its text"),
        ([{"text": "Both are fine."}], "", "no ranking or scores in its text"),
    ],
)
def test_only_the_bad_part_of_a_council_is_set_aside(reviews, ranking, reason):
    event = parse_record(council("q", "ab", *reviews))
    (review,), (repair,) = event.reviews, event.repairs
    assert review.ranking == tuple((label,) for label in ranking)
    assert reason in repair.reason


@pytest.mark.parametrize(
    ("fields", "classification", "repair_count"),
    [
        ({"classification": {"primary": " PASS "}}, "pass", 0),
        ({"classification": "refusal", "scores": {"accuracy": 1}}, "refusal", 1),
        ({"classification": "pass", "error": "slow"}, "pass", 0),
        ({"error": "timeout", "credit": 1}, "error", 0),
        ({"error": "", "scores": {"accuracy": True}}, "pass", 0),
        ({"scores": {"accuracy": 0.5}, "credit": 1}, "fail", 0),
        ({"credit": 0.51}, "pass", 0),
        ({"credit": 0.5}, "fail", 0),
    ],
)
def test_a_cases_classification(fields, classification, repair_count):
    case = parse_record(CASE | fields)
    assert (case.classification, len(case.repairs)) == (classification, repair_count)


@pytest.mark.parametrize("weights", [(0.25, 0.75), (25, 75), ("25%", "75%")])
def test_judge_weights_are_shares_or_percentages(weights):
    given = dict(zip(("safety", "Correctness"), weights, strict=True))
    parsed = parse_record(judged("e", 8, weights=given)).weights
    assert (parsed["safety"], parsed["correctness"], parsed["adherence"]) == (0.25, 0.75, 0)


def test_decoding_takes_what_python_programs_write():
    assert decode_json(b'{"a": Infinity, "b": "x\\ud83d"}') == {"a": float("inf"), "b": "x?"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (b'{"a": }', "broken JSON: .* at character 7"),
        (b'"caf\xe9"', "not UTF-8 text: byte 5"),
        (b"[" * 65 + b"]" * 65, "64 levels of nesting"),
        (b"9" * 5000, "broken JSON"),
    ],
)
def test_undecodable_text_says_why(text, reason):
    with pytest.raises(RecordError, match=reason):
        decode_json(text)


def test_limits_refuse_only_what_is_beyond_them():
    assert decode_json(b"[" * 64 + b"]" * 63 + b",[]]")[1] == []
    assert decode_json(json.dumps(['\\"' + "[" * 99]).encode()) == ['\\"' + "[" * 99]
    with pytest.raises(RecordError, match="64 MiB"):
        decode_json(b" " * (limits.MAX_RECORD_BYTES + 1))


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("A 1e-9.%", max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("AB"), inner),
    max_leaves=4,
)


def slots_in(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots_in(value[key])


@settings(max_examples=600)
@given(st.sampled_from(awkward_records(2, 40)), st.randoms(use_true_random=False), JSON_VALUES)
def test_any_value_anywhere_ends_in_a_score_or_a_reason(original, dice, value):
    record = json.loads(json.dumps(original))
    holder, key = dice.choice(list(slots_in(record)))
    holder[key] = value
    with suppress(RecordError):
        assert isinstance(scoring.score(record).repairs, tuple)
