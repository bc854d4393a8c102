"""Damaged files end in records, rejections with reasons, or InputError; never in a crash."""

import copy
import random
import re
from contextlib import suppress

import pytest

from scorehouse.errors import InputError
from support import report_files as reports
from support import tool_files as made

ROUNDS = 200
ODD_VALUES = [None, True, 0, -1, 1.5, 10**40, 1e308, float("nan"), float("inf"), "", "x", "1e999"]
ODD_VALUES += ["\ud83d", "a,b", [], [None], [[1]], [{}], {}, {"value": {}}, {"model": []}]

LOG = made.inspect_log(
    made.inspect_sample(1, total_time=1, model_usage={"m1": {"total_cost": 1}}),
    made.inspect_sample(2, {"a": 1}, error={"message": "x"}, output={"choices": [{}]}),
    scorers=[{"name": "match"}],
    config={"epochs_reducer": ["mean"]},
    task_args={"prompt": "v1"},
    model_roles={"grader": {"model": "m1", "config": {"temperature": 0}}},
    metrics=[{"name": "stderr", "options": {"cluster": "p"}}],
) | {"plan": {"steps": [{"solver": "say", "params": {"template": "v1"}}]}}
LOG["samples"][0] |= {
    "input": [{"role": "user", "content": [{"text": "q"}]}],
    "metadata": {"p": 1},
    "role_usage": {"grader": {"total_cost": 1, "input_tokens": 1}},
    "events": [
        {"event": "span_begin", "type": "scorer", "name": "match", "id": "s"},
        {"event": "model", "model": "j", "output": {"usage": {"total_cost": 1}}},
        {"event": "score", "timestamp": "2026-03-02"},
    ],
}
ASSERTION = {"type": "llm-rubric", "metric": "m", "value": "v", "provider": "j"}
GRADES = {"namedScores": {"m": 1}, "gradingResult": {"componentResults": [{"score": 1}]}}
RESULTS = (
    made.promptfoo_row(
        "a", score=1, cost=1, promptIdx=0, testCase={"assert": [ASSERTION]}, **GRADES
    ),
    made.promptfoo_row("b", False, provider=None, failureReason=1, response={"output": "x"}),
)
HARNESS_ROWS = (made.harness_row(0, acc=1), {"doc_id": 1, "resps": [], "acc": 0})
SIZES = {"n-samples": {"two_sums": {"effective": 2}}, "group_subtasks": {"group": ["two_sums"]}}
SIZES["configs"] = {"two_sums": {"metric_list": [{"metric": "acc", "aggregation": "own"}]}}
TRACED = reports.deepeval_case(
    "a",
    reports.metric(evaluationModel="j"),
    trace={"llmSpans": [{"name": "s", "metricsData": [reports.metric()]}]},
    turns=[{"role": "user", "content": "q"}],
    classifications=[{"name": "c", "success": True}],
    tags=["t"],
    completionTime=1,
)
FAILED = {"name": "b", "inputs": 1, "error_message": "x", "source": {"name": "Judge"}}
GRADED = reports.pydantic_case("a", evaluator_failures=[FAILED], metrics={"cost": 1})
TESTS = [reports.junit_test("a[m]", "<failure>x</failure>", model="m", score=1)] * 3
FILES = {
    "deepeval": {
        "a.json": reports.deepeval_run(
            TRACED, TRACED, hyperparameters={"model": "m", "a": 1}, prompts=[{"alias": "p"}]
        )
    },
    "pydantic-evals": {
        "a.json": reports.pydantic_report(GRADED, failures=[FAILED], experiment_metadata={"a": 1})
    },
    "swe-bench": {"m.r.json": reports.swe_report(failure_reasons={"org__repo-2": "x"})},
    "swe-bench single": {"a.json": {"o__r-1": {"resolved": True, "cost": 1, "tests_status": {}}}},
    "junit": {"a.xml": reports.junit(*TESTS, suite='name="s" tests="3" timestamp="2026-03-01"')},
    "llm-council": made.council_run(),
    "karpathy-council": {"a.json": made.conversation()},
    "proofloop": {"a.json": made.scorecard()},
    "failproof": {"a.jsonl": (made.failproof_row(),) * 2},
    "inspect": {"a.json": LOG},
    "inspect deflate": {"a.eval": made.zipped(made.eval_members(LOG))},
    "inspect zstd": {"a.eval": made.zipped(made.eval_members(LOG), made.ZSTD)},
    "promptfoo": {"a.json": made.promptfoo_output(*RESULTS, providers=[{"id": "m2"}])},
    "promptfoo lines": {"a.jsonl": RESULTS},
    "lm-eval": made.harness_run(*HARNESS_ROWS, **SIZES),
    "alpaca-eval": {"a.json": [made.annotation("q", 2, preference_date="2026-03-01")] * 2},
    "mt-bench": {"a.jsonl": (made.judgment(5), made.judgment(6))},
    "mt-bench pairs": {"a.jsonl": (made.pair("tie", "model_1", g1_user_prompt="x"),) * 2},
}


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        if not isinstance(value, tuple):
            yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def with_odd_values(content, rng):
    content = copy.deepcopy(content)
    for _ in range(rng.randint(1, 3)):
        if found := list(places(content)):
            holder, key = rng.choice(found)
            if rng.random() < 0.2:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return content


def with_odd_attribute(data, rng):
    start, end = rng.choice(list(re.finditer(rb'(?<==")[^"]*', data))).span()
    return data[:start] + str(rng.choice(ODD_VALUES)).encode(errors="replace") + data[end:]


def with_odd_bytes(data, rng):
    at = rng.randrange(len(data))
    noise = rng.choice([rng.randbytes(1), b"\xff" * 4, *(bytes([mark]) for mark in b'"\\{}[],\n')])
    after = rng.choice([data[at + len(noise) :]] * 3 + [data[at:], b""])
    return data[:at] + noise + after


@pytest.mark.parametrize("layout", FILES)
def test_damaged_files(tmp_path, layout):
    rng = random.Random(layout)
    files = FILES[layout]
    recognised = 0
    for _ in range(ROUNDS):
        made.write_all(tmp_path, files)
        name = rng.choice(list(files))
        path = tmp_path / name
        if name.endswith(".xml") and rng.random() < 0.6:
            made.write(path, with_odd_attribute(files[name], rng))
        elif isinstance(files[name], bytes) or rng.random() < 0.3:
            made.write(path, with_odd_bytes(path.read_bytes(), rng))
        else:
            made.write(path, with_odd_values(files[name], rng))
        with suppress(InputError):
            reading = made.read(tmp_path)
            assert all(item.reason and item.line >= 1 for item in reading.rejected)
            if layout.split()[0] in reading.formats:
                recognised += 1
                assert reading.records or reading.rejected or reading.remarks
    assert recognised > ROUNDS // 4
