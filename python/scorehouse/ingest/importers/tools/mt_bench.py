"""MT-Bench's judgments: a council for each question, turn, judge, and model or pair of models."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime

from scorehouse.ingest.importers.interface import Imported, Importer, Item, Remark
from scorehouse.ingest.importers.json_records import read_objects
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tables.battles import apart_from_sides
from scorehouse.ingest.importers.tools.mt_bench_prompts import answer_in, question_in
from scorehouse.ingest.importers.tools.rows import Fields, as_list, converted, picked, present
from scorehouse.records.model import BAD_SCORE, COUNCIL, RecordError
from scorehouse.records.times import parse_time
from scorehouse.records.values import optional_text, required_text, shown, to_score

_NAME = "mt-bench"
_FAILED = -1
_OF_SINGLE = {"question_id", "model", "judge", "score"}
_OF_PAIR = {"question_id", "model_1", "model_2", "judge", "g1_winner", "g2_winner"}
_TIE = "tie"
_RANKINGS = {"model_1": ["A", "B"], "model_2": ["B", "A"], _TIE: [["A", "B"]]}


def _recognises(source: Source) -> bool:
    return any(
        (row.keys() >= _OF_SINGLE or row.keys() >= _OF_PAIR) and "kind" not in row
        for row in source.samples
    )


def _read(source: Source) -> Iterator[Item]:
    """Yield each event's latest valid row after its other rows, so that it is the one to stand."""
    latest: dict[str, tuple[datetime, int]] = {}
    last_place: dict[str, int] = {}
    remarks: set[str] = set()
    for place, item in enumerate(_councils(source)):
        if isinstance(item, Imported):
            key = item.fields["event_id"]
            order = (_time(item.fields.get("timestamp"), source), place)
            latest[key] = max(order, latest.get(key, order))
            last_place[key] = place
            remarks.update(_on_judge(item.fields))

    held: dict[str, Imported] = {}
    for place, item in enumerate(_councils(source)):
        if not isinstance(item, Imported) or (key := item.fields["event_id"]) not in latest:
            yield item
            continue
        if place == latest[key][1]:
            held[key] = item
        else:
            yield item
        if place == last_place[key] and key in held:
            yield held.pop(key)
    yield from map(Remark, sorted(remarks))


def _on_judge(council: Fields) -> Iterator[str]:
    models = [response["model"] for response in council["responses"]]
    reviewer = council["reviews"][0]["reviewer"]
    if reviewer in models:
        yield (
            f"{shown(reviewer)} judged its own answers; "
            "those count in mean_score only with the setting exclude_self_votes=false"
        )
    for model in models:
        if reviewer == apart_from_sides(model, models):
            yield f"the judge {shown(model)} is a side; those votes count, and may favour it"


def _time(value: object, source: Source) -> datetime:
    return parse_time(value, source.options.date_order) or datetime.min


def _councils(source: Source) -> Iterator[Item]:
    def council(row: Imported) -> list[Item]:
        _time(row.fields.get("tstamp"), source)  # a row with an unreadable time is not valid
        return [Imported(row.line, _council(row.fields))]

    return converted(read_objects(source), council)


def _council(row: Fields) -> Fields:
    question = required_text(row.get("question_id"), "question_id")
    turn = optional_text(row.get("turn"), "turn") or "1"
    # The judge is its model, then the name of its prompt.
    named, *prompt = as_list(row.get("judge")) or [row.get("judge")]
    judge = required_text(named, "judge")
    own = _pair(row, judge) if "g1_winner" in row else _single(row, judge)
    models = " vs ".join(sorted(response["model"] for response in own["responses"]))
    council = {
        "kind": COUNCIL,
        "event_id": f"{_NAME}:{question}:{turn}:{models}:{judge}",
        "timestamp": row.get("tstamp"),
        "cluster": question,  # its turns, and its judges, are not separate draws
        "tags": {"turn": turn},
        "judge_prompt": next(iter(prompt), None),
        **own,
        **picked(row, "category", "question_id", "turn"),
    }
    return present(council)


def _single(row: Fields, judge: str) -> Fields:
    model = required_text(row.get("model"), "model")
    score = row.get("score")
    if score == _FAILED:
        raise RecordError("the judgment failed: its score is -1")
    if to_score(score) in (None, BAD_SCORE):
        raise RecordError(f"the score must be from 1 to 10, got {shown(score)}")
    review = {"reviewer": judge, "scores": {"A": score}, "text": row.get("judgment")}
    return {
        "category": _NAME,
        **_as_shown(row.get("user_prompt"), [model]),
        "reviews": [present(review)],
        **picked(row, "user_prompt"),
    }


def _pair(row: Fields, judge: str) -> Fields:
    """A pair is judged in both orders, and a model wins only if it wins in both."""
    models = [required_text(row.get(name), name) for name in ("model_1", "model_2")]
    first, second = winners = [row.get("g1_winner"), row.get("g2_winner")]
    if "error" in winners or _FAILED in (row.get("m1_score"), row.get("m2_score")):
        raise RecordError("the judgment failed, in one order or both")
    if not all(isinstance(winner, str) and winner in _RANKINGS for winner in winners):
        raise RecordError(f"each winner must be model_1, model_2 or tie, got {shown(winners)}")
    review = {
        "reviewer": apart_from_sides(judge, models),
        "ranking": _RANKINGS[str(first) if first == second else _TIE],
        "text": row.get("g1_judgment"),
    }
    # Where each answer was graded alone, the first prompt lacks the second answer.
    prompt = None if "m1_score" in row else row.get("g1_user_prompt")
    return {
        "category": f"{_NAME}-pairs",
        **_as_shown(prompt, models),
        "order_known": False,
        "reviews": [present(review)],
        **picked(row, "g1_winner", "g2_winner", "g1_user_prompt", "g2_user_prompt"),
        **picked(row, "g2_judgment", "m1_score", "m2_score"),
    }


def _as_shown(prompt: object, models: list[str]) -> Fields:
    responses = [
        present({"label": label, "model": model, "text": answer_in(prompt, label)})
        for label, model in zip("AB", models, strict=False)
    ]
    return {"query": question_in(prompt), "responses": responses}


IMPORTER = Importer(_NAME, _recognises, _read)
