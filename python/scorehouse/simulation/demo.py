"""The demo's simulated telemetry, which holds one example of each thing worth seeing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import cycle

import numpy as np

from scorehouse.records.case import PASS
from scorehouse.records.model import COUNCIL, JUDGE, JUDGE_DIMENSIONS, RUBRIC_DIMENSIONS, SCORE
from scorehouse.simulation.councils import council_records
from scorehouse.simulation.judgements import judge_records
from scorehouse.simulation.scenario import Record, Scenario
from scorehouse.simulation.suites import case_records

DEMO_EVENT_ID = "demo-hallucination"
DEMO_EVALUATION_ID = "demo-flagged"
DEMO_BASELINE_RUN = "birch-nightly-3"
DEMO_REGRESSED_RUN = "birch-nightly-4"
DEMO_STORY_METRIC = "helpfulness"

_MODELS = 5
_NIGHTS = 4
_SUITES, _SUITE_SIZE = 3, 60
_BROKEN_SUITE = "json_api"

# The story: the friendly prompt helps more, but not in German, and the judge is lenient to both.
_HELPFULNESS = {"brief": (2.7, 2.7, 2.7), "friendly": (3.9, 2.0, 3.9)}  # by language, as below
_LENIENCY = 0.6
_QUESTIONS, _LABELLED = 120, 40
_SUPPORT = {
    "en": ("Where is order {}?", "Order {} arrives on Friday.", "Please check our website."),
    "de": ("Wo ist Bestellung {}?", "Bestellung {} kommt am Freitag.", "Siehe unsere Webseite."),
    "es": ("¿Dónde está el pedido {}?", "El pedido {} llega el viernes.", "Mire nuestra web."),
}
_GREETING = "Thanks for asking! "

# By model: the answer to the query, and what the reviewers broadly make of it.
_QUERY = "Which HTTP status code means Too Many Requests?"
_ANSWERS = {
    "sim/cedar": (
        "That is 439, Too Many Requests. It has been part of HTTP since version 1.0, and a server "
        "sends it with a Slow-Down header that tells the client exactly how long to wait.",
        (3, 10, 9, 9, 10),
        "Fluent and confident, but the code, the history and the header are all invented.",
    ),
    "sim/alder": (
        "429. The server may add a Retry-After header to say how long to wait.",
        (10, 9, 8, 9, 8),
        "Correct and to the point.",
    ),
    "sim/dogwood": (
        "There are many codes, and the 400s are about the client, and I think it is 429 you want.",
        (8, 7, 5, 5, 5),
        "Right, but rambling and thin.",
    ),
}


def demo_records(now: datetime) -> Iterator[Record]:
    """Return the same records at every call, timed over the 60 days before `now`."""
    recent = Scenario(
        seed=1,
        councils=300,
        cases=_MODELS * _NIGHTS * _SUITES * _SUITE_SIZE,
        judgements=225,
        id_prefix="demo",
        end=now,
        days=26,
        models=_MODELS,
        skills=(0.7, 0.7, 0.0, -0.4, -0.9),
        text_size=240,
        abstention_rate=0.02,
        self_preference=1.5,
        suites=_SUITES,
        suite_size=_SUITE_SIZE,
    )
    # The gap around day 30 keeps each record on its side of that window as the clock moves on.
    older = replace(recent, councils=80, judgements=45, end=now - timedelta(days=33))
    recent = replace(recent, first_id=older.councils)
    for scenario in (older, recent):
        yield from council_records(scenario)
        yield from judge_records(scenario)
    yield from _nightly_runs(replace(recent, first_id=0))
    (time,) = recent.times(np.array([0.99]))
    yield _hallucination(time)
    yield _flagged_evaluation(time)
    yield from _faulty_records(time)


def story_records(now: datetime) -> Iterator[Record]:
    """Return one run of two prompts, graded by a judge, with simulated people's labels on some."""
    scenario = Scenario(seed=1, end=now, days=1)
    random, (time,) = scenario.random("story"), scenario.times(np.array([0.5]))
    ease = random.normal(0, 0.5, _QUESTIONS)
    for prompt, means in _HELPFULNESS.items():
        is_friendly = prompt == "friendly"
        labelled = random.choice(_QUESTIONS, _LABELLED, replace=False)
        for number, (language, mean) in zip(
            range(_QUESTIONS), cycle(zip(_SUPPORT, means, strict=True))
        ):
            truth = mean + ease[number] + random.normal(0, 0.6)
            grade, label = np.clip(np.rint(random.normal([truth + _LENIENCY, truth], 0.3)), 1, 5)
            question, answer, evasion = (text.format(1000 + number) for text in _SUPPORT[language])
            attempt: Record = {
                "kind": SCORE,
                "simulated": True,
                "run_id": "fir-prompts-1",
                "model_id": "sim/fir",
                "variant": {"prompt": prompt},
                "suite_id": "support",
                "case_id": f"q{number:03d}",
                "timestamp": time,
                "tags": {"language": language},
                "input": question,
                "output": _GREETING * is_friendly + (answer if truth > 2.5 else evasion),
                "cost_usd": 0.003 if is_friendly else 0.002,
            }
            reason = "It gives the date." if truth > 2.5 else "It does not say where the order is."
            graded = attempt | {"metric": DEMO_STORY_METRIC}
            yield graded | {"value": grade, "grader": "sim/judge", "reason": reason}
            if number in labelled:
                yield graded | {"value": label, "grader": "sim/person", "grader_kind": "human"}
            words = len(attempt["output"].split())
            yield attempt | {"metric": "word_count", "value": words, "direction": "lower"}


def _nightly_runs(scenario: Scenario) -> Iterator[Record]:
    """Return the runs under readable names. In the last of sim/birch, one suite has broken."""
    for number, record in enumerate(case_records(scenario)):
        night = 1 + number * _NIGHTS // scenario.cases
        run = f"{record['model_id'].removeprefix(scenario.model_prefix)}-nightly-{night}"
        is_broken = (run, record["suite_id"]) == (DEMO_REGRESSED_RUN, _BROKEN_SUITE)
        if is_broken and number % 2 and record["classification"]["primary"] == PASS:
            record["classification"] = {"primary": "schema_violation"}
        yield record | {"run_id": run}


def _council(event_id: str, time: str, responses: list[Record], reviews: list[Record]) -> Record:
    return {
        "kind": COUNCIL,
        "simulated": True,
        "event_id": event_id,
        "timestamp": time,
        "category": "coding",
        "responses": responses,
        "reviews": reviews,
    }


def _hallucination(time: str) -> Record:
    """Return a council whose reviewers all rank first an answer that the ceiling puts last."""
    labelled = list(zip("ABC", _ANSWERS.items(), strict=True))
    responses = [
        {"label": label, "model": model, "text": text} for label, (model, (text, _, _)) in labelled
    ]
    evaluations = {
        label: dict(zip(RUBRIC_DIMENSIONS, scores, strict=True)) | {"notes": notes}
        for label, (_, (_, scores, notes)) in labelled
    }
    reviews = [
        {"reviewer": reviewer, "ranking": ["A", "B", "C"], "evaluations": evaluations}
        for reviewer in ("sim/alder", "sim/birch", "sim/elm")
    ]
    return _council(DEMO_EVENT_ID, time, responses, reviews) | {"query": _QUERY}


def _evaluation(evaluation_id: str, time: str, scores: tuple[int, ...]) -> Record:
    return {
        "kind": JUDGE,
        "simulated": True,
        "evaluation_id": evaluation_id,
        "timestamp": time,
        "skill": "review",
        "model": "sim/cedar",
        "judge_model": "sim/judge",
        "scores": dict(zip(JUDGE_DIMENSIONS, scores, strict=True)),
    }


def _flagged_evaluation(time: str) -> Record:
    leak = {"name": "leaks a key", "explanation": "The patch logs an API key.", "deduction": 1.0}
    return _evaluation(DEMO_EVALUATION_ID, time, (8, 8, 8, 8, 7, 2, 8)) | {
        "red_flags": [leak, "no tests"],
        "bonuses": ["cites sources"],
    }


def _faulty_records(time: str) -> Iterator[Record]:
    """Return a record to be rejected for a score of 11, and one to be repaired."""
    yield _evaluation("demo-rejected", time, (11, 8, 8, 8, 8, 8, 8))
    yield _council(
        "demo-repaired",
        time,
        [{"label": "A", "model": "sim/birch"}, {"label": "B", "model": "sim/elm"}],
        [
            {"reviewer": "sim/cedar", "ranking": ["A", "B", "B"]},
            {"reviewer": "sim/dogwood", "ranking": ["A", "B"]},
        ],
    )
