import gzip
import json
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from pytest import approx

from scorehouse.errors import UsageError
from scorehouse.simulation import Scenario, simulated_records, write_simulation

END = datetime(2026, 3, 1)
MIX = Scenario(councils=210, cases=333, judgements=47, end=END, days=10, text_size=50)
KEYS = ("event_id", "evaluation_id", "run_id", "suite_id", "case_id", "attempt")


def keys(scenario):
    return [tuple(map(record.get, KEYS)) for record in simulated_records(scenario)]


def test_the_file_holds_what_was_asked_for_and_says_it_is_simulated(tmp_path):
    truth = write_simulation(tmp_path / "new" / "a.jsonl.gz", MIX)
    lines = gzip.decompress((tmp_path / "new" / "a.jsonl.gz").read_bytes()).splitlines()
    records = [json.loads(line) for line in lines]
    counts = {"council": 210, "case": 333, "judge": 47}
    assert Counter(record["kind"] for record in records) == counts
    assert json.loads(json.dumps(truth))["records"] == counts
    assert all(record["simulated"] is True for record in records)
    times = [record.get("timestamp") or record["timestamp_utc"] for record in records]
    assert (END - timedelta(days=10)).isoformat() < min(times) < max(times) < END.isoformat()


def test_a_seed_fixes_the_bytes(tmp_path):
    for name, seed in (("a.gz", 1), ("b.gz", 1), ("c.gz", 2)):
        write_simulation(tmp_path / name, replace(MIX, seed=seed))
    a, b, c = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert a == b != c


def test_a_dash_is_standard_output(capsysbinary, tmp_path):
    write_simulation(type(tmp_path)("-"), Scenario(judgements=3))
    assert capsysbinary.readouterr().out.count(b'"kind":"judge"') == 3


def test_a_continuation_repeats_no_key():
    both = keys(MIX) + keys(replace(MIX, first_id=333))
    assert len(set(both)) == len(both)


def test_pass_rates_approach_the_stated_truth():
    scenario = Scenario(models=2, cases=24_000, suite_size=4000, error_rate=0.1, costs=False)
    passes = Counter(
        record["model_id"]
        for record in simulated_records(scenario)
        if record["classification"]["primary"] == "pass"
    )
    rates = {model: count / 12_000 for model, count in passes.items()}
    assert rates == approx(scenario.truth()["pass_rates"], abs=0.015)


def test_a_bias_is_planted_in_the_reviewer_that_the_truth_names():
    scenario = Scenario(councils=300, harshness=1)
    given = {}
    for record in simulated_records(scenario):
        for review in record["reviews"]:
            scores = [each["clarity"] for each in review["evaluations"].values()]
            given.setdefault(review["reviewer"], []).extend(scores)
    harsh = given.pop(scenario.truth()["biases"]["harshness"]["reviewer"])
    assert [np.mean(scores) - np.mean(harsh) for scores in given.values()] == approx(
        [1] * 4, abs=0.1
    )


@pytest.mark.parametrize(
    "wrong", [{"models": 0}, {"council_size": 27}, {"days": float("nan")}, {"skills": (1.0,)}]
)
def test_an_impossible_scenario_names_its_fault(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        Scenario(**wrong)
