"""Seeded score records, and the variants and clusters of the other kinds, as awkward as can be."""

import random
from datetime import datetime, timedelta
from itertools import product

from support.awkward import AS_OF, PROSE, TEXT_FIELDS

METRICS = {
    "match": lambda dice: dice.choice([True, False, "yes", "FAILED"]),
    "f1": lambda dice: round(dice.random(), 3),
    "it's <tone>": lambda dice: dice.randint(1, 5),
    "val_loss": lambda dice: dice.lognormvariate(0, 4),
}
VARIANTS = (None, "v1", {"prompt": "a", "seed": 1}, {"prompt": "a", "seed": 2}, {"prompt": "b"})
GROUPS = {"sub1": {"whole": 1, "half": 1}, "sub2": {"whole": 0.25}}


def awkward_scores(seed, count):
    dice = random.Random(seed)
    makers = dice.choices([_score, _label, _case, _battle], [14, 2, 2, 2], k=count)
    records = [maker(dice, f"{seed}-{number}") for number, maker in enumerate(makers)]
    return [record | _texts(dice) for record in records] + _trials() + _labelled(dice, count)


def _trials():
    """Twelve systems, weakest first, on repeated cases that give each finding of case health."""
    attempts = {
        "too hard": lambda system: [0],
        "too easy": lambda system: [1],
        "wrong key": lambda system: [int(system < 6)],
        "wavering": lambda system: [1, 0, None][: 2 + system % 2],
        **{f"step {n}": lambda system, n=n: [int(system > n)] for n in (1, 3, 5, 7, 9)},
    }
    return [
        {"kind": "score", "run_id": "s4", "model_id": f"t{system}", "suite_id": "trials"}
        | {"case_id": case, "attempt": attempt, "metric": "solved", "cluster": case[:3]}
        | ({"error": "timed out"} if value is None else {"value": value})
        for system in range(12)
        for case, values in attempts.items()
        for attempt, value in enumerate(values(system), start=1)
    ]


def _labelled(dice, count):
    """Enough labels to correct a score, in a run and in none, by two people and for two graders."""
    records = []
    for run, case in product(("s5", None), range(min(count // 10, 20))):
        days = timedelta(days=dice.choice([1, 1, 50]))
        attempt = {"kind": "score", "run_id": run, "model_id": f"judged in {run}"} | {
            "suite_id": "judged",
            "case_id": f"j{case}",
            "timestamp": (datetime.fromisoformat(AS_OF) - days).isoformat(),
            "cluster": f"passage {case // 2}" if case % 3 else None,
        }
        for grader in ("g1", "g2", "rater-2", "human")[: 2 if case % 5 == 4 else 4]:
            metrics = {"stars": case % 3 + dice.randint(1, 3), "safe": dice.random() < case / 15}
            kind = "human" if grader == "rater-2" else None
            records += [
                attempt | {"metric": metric, "value": value, "grader": grader, "grader_kind": kind}
                for metric, value in metrics.items()
            ]
    return records


def _attempt(dice):
    suite, case = dice.choice(["easy", "qa", *GROUPS]), dice.randrange(8)
    days = timedelta(days=dice.choice([1, 20, 50, 200]))
    return {
        "run_id": dice.choice(["s1", "s2", "s2", None]),
        "model_id": dice.choice(["m1", "m1-old", "m2"]),
        "variant": dice.choice(VARIANTS) if suite == "qa" else None,
        "suite_id": suite,
        "case_id": f"q{case}",
        "attempt": dice.randint(1, 2),
        "timestamp": dice.choice([None, (datetime.fromisoformat(AS_OF) - days).isoformat()]),
        "cluster": f"p{case % 3}" if suite == "qa" else None,
        "tags": _tags(dice),
        "cost_usd": dice.choice([None, 0.01, 0.25]),
        "latency_ms": dice.choice([None, 300, 20_000]),
    }


def _tags(dice):
    """Attempts at one case disagree, and some lack a tag."""
    language = dice.choice(["de", "en"])
    odd = {'it\'s "$.a"\\': "é\n"} if language == "de" else {}
    return {"language": language} | odd


def _texts(dice):
    texts = {name: dice.choice(PROSE) for name in TEXT_FIELDS if dice.random() < 0.5}
    return texts | {
        "input_tokens": dice.choice([None, 12]),
        "output_tokens": dice.choice([None, 0]),
    }


def _score(dice, name):
    attempt, metric = _attempt(dice), dice.choice(list(METRICS))
    outcome = {"value": METRICS[metric](dice)} if dice.random() > 0.1 else {"error": "timed out"}
    more = {"grader": dice.choice([None, "g1"]), "groups": GROUPS.get(attempt["suite_id"])}
    return {"kind": "score", **attempt, "metric": metric, **outcome, **more}


def _label(dice, name):
    return _score(dice, name) | {"grader": "human", "variant": None}


def _case(dice, name):
    return {"kind": "case", **_attempt(dice), "run_id": "s3", "credit": round(dice.random(), 2)}


def _battle(dice, name):
    systems = dice.sample([("m1", "v1"), ("m1", "v2"), ("m2", None), ("m3", None)], 3)
    return {
        "kind": "council",
        "event_id": f"battle {name}",
        "category": dice.choice(["coding", "battles"]),
        "timestamp": _attempt(dice)["timestamp"],
        "cluster": f"question {dice.randrange(6)}",
        "responses": [
            {"label": label, "model": model, "variant": variant}
            for label, (model, variant) in zip("ABC", systems, strict=True)
        ],
        "reviews": [{"reviewer": who, "ranking": dice.sample("ABC", 3)} for who in ("m1", "m2")],
    }
