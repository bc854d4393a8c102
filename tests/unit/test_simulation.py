import gzip
import json
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from pytest import approx

from scorehouse.errors import UsageError
from scorehouse.simulation import Scenario, simulated_records, write_simulation
from scorehouse.simulation.weakness import compare_trial, gate_trial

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


def test_a_weakness_is_planted_in_the_last_models_first_language():
    scenario = Scenario(
        cases=12_000, models=2, skills=(0, 0), suites=1, suite_size=6000, languages=3, weakness=2
    )
    passes = defaultdict(list)
    for record in simulated_records(scenario):
        is_pass = record["classification"]["primary"] == "pass"
        passes[record["model_id"], record["tags"]["language"]].append(is_pass)
    rates = {key: np.mean(own) for key, own in passes.items()}
    weak = rates.pop(("sim/birch", "de"))
    assert (weak, list(rates.values())) == (approx(0.37, abs=0.03), approx([0.74] * 5, abs=0.03))
    assert scenario.truth()["pass_rates"]["sim/birch"] == approx((weak + 2 * 0.74) / 3, abs=0.01)
    with pytest.raises(UsageError, match="needs languages"):
        Scenario(weakness=1)


@pytest.mark.parametrize(("trial", "count"), [(gate_trial, 100), (compare_trial, 500)])
def test_slices_find_that_weakness_and_seldom_invent_one(trial, count):
    equal = Scenario(models=2, skills=(0, 0), suite_size=400, languages=4)
    random = np.random.default_rng(0)
    assert sum(bool(trial(equal, random)) for _ in range(count)) <= 0.06 * count
    assert all(0 in trial(replace(equal, weakness=2), random) for _ in range(10))
