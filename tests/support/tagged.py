"""Seeded records with tags, for every board, and the plain values behind them."""

import random

from support.made_up import council, judgement

AS_OF = "2026-06-30T00:00:00Z"
RECENT, OLD = "2026-06-20T00:00:00Z", "2026-01-01T00:00:00Z"
ODD_TAG, ODD_VALUE = 'it\'s "$.a[0]" {x}\\', "'); <b>|=\x1b[31m{0}"
LANGUAGES = ("de", "en", "fr", None)
ITEMS = range(160)

_dice = random.Random(3)


def language_of(number):
    return LANGUAGES[number % 4]


def tags_of(number):
    odd = {ODD_TAG: ODD_VALUE} if number < 10 else {}
    return {"language": language_of(number), "user": f"u{number % 51}", "half": number % 50} | odd


def of_language(values, language):
    return [value for number, value in enumerate(values) if language_of(number) == language]


def _passes(rates):
    return [int(_dice.random() < rates.get(language_of(number), 0.8)) for number in ITEMS]


# m2 is weak in German, and like m1 otherwise.
PASSES = {"m1": _passes({}), "m2": _passes({"de": 0.2})}
STARS = {
    model: [_dice.randint(3, 5) - 2 * (model == "m2" and language_of(n) == "de") for n in ITEMS]
    for model in ("m1", "m2")
}
GRADES = {model: [stars * 2 - _dice.randint(0, 1) for stars in own] for model, own in STARS.items()}
WINS = [int(_dice.random() < (0.95 if language_of(number) == "de" else 0.5)) for number in ITEMS]
SMALL = [1, 0, 1, 1, 0, 1]  # a second suite, all in German


def attempts(run_id, model, suite, values, metric=None, tags=tags_of, **more):
    """Cases, or scores of `metric`. None is an error."""
    verdicts = {1: "pass", 0: "fail", None: "error"}
    return [
        {"run_id": run_id, "model_id": model, "suite_id": suite, "case_id": f"q{number:03}"}
        | {"timestamp": RECENT, "tags": tags(number)}
        | (
            {"classification": verdicts[value]}
            if metric is None
            else {"metric": metric, **({"error": "none"} if value is None else {"value": value})}
        )
        | more
        for number, value in enumerate(values)
    ]


def _event(number):
    first, second = (GRADES[model][number] for model in ("m1", "m2"))
    event = council(f"e{number}", "AB" if WINS[number] else "BA", tags=tags_of(number))
    scored = event | {"event_id": f"s{number}", "category": "scored", "timestamp": RECENT}
    scored["responses"] = [{"label": "A", "model": "r1"}, {"label": "B", "model": "r2"}]
    scored["reviews"] = [{"reviewer": "r", "scores": {"A": first, "B": second}}]
    # Each category has under 50 users, and the two together have 51.
    category = "low" if number % 51 < 25 else "high"
    return event | {"category": category, "timestamp": RECENT if number < 80 else OLD}, scored


def _german(number):
    return {"language": "de"}


def _untagged(number):
    return None


def _by_attempt(*languages):
    return [
        record
        for attempt, language in enumerate(languages, start=1)
        for record in attempts(
            *("odd", "m3", "odd", [attempt % 2, 1]),
            tags=lambda number, own=language: {"language": "en" if number else own, "fixed": "x"},
            attempt=attempt,
        )
    ]


def records():
    yield from (event for number in ITEMS for event in _event(number))
    for model in ("m1", "m2"):
        run = f"{model}-run"
        yield from attempts(run, model, "big", PASSES[model], grader=f"{model}-judge")
        # These have their cases' tags, though their own records give none.
        yield from attempts(run, model, "big", STARS[model], "stars", _untagged)
        yield from attempts(run, model, "small", SMALL, tags=_german)
        yield from attempts(f"{model}-old", model, "big", [0] * 160, timestamp=OLD)
        for number, grade in enumerate(GRADES[model]):
            more = {"model": model, "task_id": f"t{number}", "timestamp": RECENT}
            yield judgement(f"{model}-{number}", grade, tags=tags_of(number), **more)
    yield from _by_attempt("de", None, "fr")
    # Two rates of one task, a clustered suite and its twin in German alone, and no run.
    for metric, model in (("a", "m1"), ("b", "m2")):
        yield from attempts("rates", "m4", "rates", PASSES[model], metric)
    clustered = attempts("clustered", "m5", "passages", PASSES["m1"])
    for number, record in enumerate(clustered):
        yield record | {"cluster": f"p{number // 16}"}
        if language_of(number) == "de":
            yield record | {"cluster": f"p{number // 16}", "suite_id": "twin", "tags": None}
    for time, model in ((OLD, "m1"), (RECENT, "m2")):
        yield from attempts(None, "m6", "live", STARS[model], "stars", timestamp=time)
    yield from attempts("d1", "d1", "disputed", [1, 1, 0], tags=_german)
    yield from attempts(
        "d2", "d2", "disputed", [1, 0, 1], tags=lambda n: {"language": LANGUAGES[n // 2]}
    )
    # Runs of one system, for the gate.
    yield from attempts("base", "g", "gated", PASSES["m1"])
    yield from attempts("same", "g", "gated", PASSES["m1"], tags=_untagged)
    yield from attempts("short", "g", "gated", PASSES["m1"][:-2])
    # German loses 14 cases, and the other languages gain as many as they can of 14.
    lost = [n for n in ITEMS if language_of(n) == "de" and PASSES["m1"][n]][:14]
    gained = [n for n in ITEMS if language_of(n) != "de" and not PASSES["m1"][n]][:14]
    traded = [int(n in gained or (PASSES["m1"][n] and n not in lost)) for n in ITEMS]
    yield from attempts("traded", "g", "gated", traded)
    yield from attempts("retagged", "g", "gated", traded, tags=lambda number: {"language": "en"})
    # One task as cases and as a rate; a rival on other items; four wins in four.
    yield from attempts("as-cases", "c1", "task", [1] * 30, tags=_untagged)
    yield from attempts("as-rate", "c2", "task", [0.1] * 30, "f1", _untagged)
    others = attempts("others", "c3", "task", [0] * 60, tags=_untagged)
    yield from others[30:]
    for number in range(4):
        sides = [{"label": "A", "model": "w1"}, {"label": "B", "model": "w2"}]
        yield council(f"w{number}", category="few", responses=sides, timestamp=RECENT)
