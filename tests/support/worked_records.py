"""Short ways to write the records of the worked examples."""

from datetime import datetime, timedelta

from support.awkward import JUDGE, RUBRIC

LONG_AGO = datetime(2020, 1, 1)


def council(event_id, models, *reviews, texts=None, **fields):
    """Labels are the models' places as letters: A, B, C."""
    responses = [
        {"label": chr(ord("A") + place), "model": model, "text": (texts or {}).get(model)}
        for place, model in enumerate(models)
    ]
    named = [{"reviewer": f"r{number}"} | review for number, review in enumerate(reviews, 1)]
    record = {"kind": "council", "event_id": event_id, "responses": responses, "reviews": named}
    return record | fields


def ranks(labels, **fields):
    return {"ranking": list(labels)} | fields


def five(*scores, **fields):
    return dict(zip(RUBRIC, scores, strict=True)) | fields


def four(accuracy, *others, **fields):
    return five(accuracy, None, *others, **fields)


def cases(run_id, model, suite_id, fields=None, **counts):
    outcomes = [name.rstrip("_") for name, count in counts.items() for _ in range(count)]
    return [
        {"kind": "case", "run_id": run_id, "model_id": model, "suite_id": suite_id}
        | {"case_id": f"c{number}", "classification": {"primary": outcome}}
        | (fields or {})
        for number, outcome in enumerate(outcomes)
    ]


def judged(evaluation_id, flat, minute=0, **fields):
    """All seven scores are `flat`, but for those that are named."""
    return {
        "kind": "judge",
        "evaluation_id": evaluation_id,
        "timestamp": (LONG_AGO + timedelta(minutes=minute)).isoformat(),
        "skill": evaluation_id.partition("/")[0],
        "scores": {name: fields.pop(name, flat) for name in JUDGE},
    } | fields
