"""The fast paths of landing must give exactly the rows that the careful path gives."""

import json
import random

import polars as pl
import pytest
from pandera.errors import SchemaError
from polars.testing import assert_frame_equal

from scorehouse.ingest.contracts import CONTRACTS
from scorehouse.ingest.landing import batch as batches
from scorehouse.ingest.landing.batch import Batch, BatchShaper
from support.awkward import awkward_records
from support.made_up import case, council, judgement, scored

ODD_VALUES = [
    *(None, True, "", " ", "\x1f", "(all)", "7", "Response A", "PASS ", "é", 0, 1, 7, -1, 10.0),
    *(0.5, 0.5000001, 8.9999995, 7.0000005, 1e-10, 1e30, float("nan"), 10**30, [], {}, [[]]),
    *("2026-01-02", "2026-01-02 03:04:05", "2026-01-02T03:04:05.123456-07:00"),
    *("0001-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00", "2026-01-02T03:04:60Z"),
]
VARIANTS = [
    *("v2", "a|b\\", 2, {}, {"prompt": "x" * 80, "gen": {"t": 1.0, "stop": ["\n"]}}),
    *({"prompt": "v2", "api_key": "hunter2"}, {"t": 1}),
]
CONTEXT = {
    "cluster": ["p1", 7, 7.0, ["p", 1]],
    "tags": [{"language": "de", "hard": True}, {"n": 1.0, "long": "x" * 200}, ["a"]],
    "metadata": [{"language": "fr", "nested": {"a": 1}}, "words"],
    "log": [{"of": "t|r"}, {"of": "t|r", "written_at": "2026-01-02", "finished": False}, "text"],
    "variant": VARIANTS,
    "grader": ["judge|1", "human", "Ann", 3],
    "grader_kind": ["human", "model"],
    "input": ['[{"role": "user", "content": "Hi"}]', '["role"', {"a": [1.5, "é"]}, 0, False],
    "output_tokens": [7, 7.0, "7", 7.5, -1, True, 10**13, "many"],
}
OF_SCORES = {
    "kind": ["score"],
    "run_id": [None, None, 7, "(none)"],
    "suite_id": [None, "a|b"],
    "attempt": [2],
    "value": [0.25, -1e-9, True, False, " Pass", "fail", "maybe", "4.5", None, 10**20],
    "error": ["timeout", " "],
    "direction": ["higher", "lower"],
    "groups": [{"mmlu": 1, "stem": 0.25}, {}],
    "timestamp": ["2026-01-02T03:04:05Z", "0900-01-02T03:04:05.5+01:00"],
    "cost_usd": [0.0123456789],
}
OF_CASES = {
    "classification": [True, 0, {"primary": 1}, {"primary": False}, "FAIL", None, None],
    "scores": [{"accuracy": 0.3333335}, {"accuracy": 1}],
    "error": ["timeout"],
    "metric": ["tone"],
    "metrics": [{"tokens": 3}],
}


def some_of(choices, rng, share=0.25):
    return {name: rng.choice(each) for name, each in choices.items() if rng.random() < share}


def records_of_every_kind(seed, rng):
    records = awkward_records(seed, 1000)
    records += [scored(f"s{number}") | some_of(OF_SCORES, rng, 0.4) for number in range(400)]
    records += [case(f"c{number}") | some_of(OF_CASES, rng, 0.5) for number in range(150)]
    for response in (each for record in records for each in record.get("responses", ())):
        response |= some_of({"variant": VARIANTS, "model": ["m1"]}, rng, 0.1)
    return [record | some_of(CONTEXT, rng) for record in records]


def mutated(record, rng):
    """Put an odd value in one place of a copy of the record."""
    record = node = json.loads(json.dumps(record))
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key]) or rng.random() < 0.15:
            node[key] = rng.choice(ODD_VALUES)
            return record
        node = node[key]


def shaped(records, shaper):
    texts = [json.dumps(record).encode() for record in records]
    tables = shaper.shape(Batch(1, texts, list(range(len(texts))), [1] * len(texts)))
    return {name: frame.sort(pl.all()) for name, frame in tables.items()}


@pytest.fixture
def parsed_carefully(monkeypatch):
    seen, parse = [], batches.parse_record
    monkeypatch.setattr(batches, "parse_record", lambda *args: seen.append(args) or parse(*args))
    return seen


@pytest.mark.parametrize("seed", range(2))
def test_fast_and_careful_paths_agree(seed, parsed_carefully):
    rng = random.Random(seed)
    records = records_of_every_kind(seed, rng)
    records += [mutated(record, rng) for record in records * 2]
    fast, careful = BatchShaper(lambda load: None), BatchShaper(lambda load: None)
    careful._fast_paths = []
    shaped(records, fast)  # so that it has learnt the users' dimensions
    parsed_carefully.clear()

    actual = shaped(records, fast)
    assert len(parsed_carefully) < 0.85 * len(records)
    expected = shaped(records, careful)

    assert actual.keys() == expected.keys() == CONTRACTS.keys()
    for table, frame in expected.items():
        assert_frame_equal(actual[table], frame, check_exact=True)
        CONTRACTS[table].validate(frame)


def test_clean_records_are_not_parsed_one_by_one(parsed_carefully):
    evaluation = {"accuracy": 9, "tone": 7.5, "why": "words", "notes": "fine"}
    reviews = [{"reviewer": "r", "evaluations": {"Response A": evaluation}, "scores": {"B": 6}}]
    records = [council("q", reviews=reviews, team="x"), case("c"), judgement("e", red_flags=["x"])]
    records += [scored("a"), scored("b", "Pass", groups={"g": 1}), scored("c", None, error="x")]
    records += [scored("d", True, run_id=None, timestamp="2026-01-02T03:04:05Z"), case("d", True)]
    records[0]["responses"][1] |= {"model": "m1", "variant": "v2"}
    records = [record | {name: each[0] for name, each in CONTEXT.items()} for record in records]
    shaper = BatchShaper(lambda load: None)
    shaped(records, shaper)
    parsed_carefully.clear()

    assert shaped(records, shaper)["records"].height == 8
    assert parsed_carefully == []


@pytest.mark.parametrize(
    ("table", "column", "value", "meaning"),
    [
        ("records", "kind", "poem", "kind is known"),
        ("records", "recorded_at", None, "has a time"),
        ("cases", "run_id", "", "not empty"),
        ("cases", "run_id", None, "non-nullable"),
        ("cases", "cost_usd", -0.5, "in range"),
        ("scores", "value", float("inf"), "finite"),
        ("scores", "word", "pass", "a value or a word"),
        ("judgements", "safety_weight", 0.5, "sum to 1"),
        ("adjustments", "points", -1.0, "not negative"),
    ],
)
def test_a_contract_holds_each_declared_check(table, column, value, meaning):
    weights = {"correctness": 0.75, "safety": 0.25}
    records = [case("c"), scored("c"), judgement("e", weights=weights, red_flags=["x"])]
    frame = shaped(records, BatchShaper(lambda load: None))[table]
    CONTRACTS[table].validate(frame)

    wrong = pl.lit(value, frame[column].dtype).alias(column)
    with pytest.raises(SchemaError, match=meaning):
        CONTRACTS[table].validate(frame.with_columns(wrong))


@pytest.mark.parametrize("score", [float("nan"), 10.5, 0.5])
def test_a_contract_stops_a_score_that_slipped_through(score):
    marks = shaped([council("q")], BatchShaper(lambda load: None))["marks"]

    with pytest.raises(SchemaError, match="on the scale"):
        CONTRACTS["marks"].validate(marks.with_columns(accuracy=pl.lit(score)))
