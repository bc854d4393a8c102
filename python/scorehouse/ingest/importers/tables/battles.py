"""A table, or JSON, with one row for each battle: a council of two with one ballot."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from scorehouse.ingest.importers.interface import Imported, Item, Rejected, Remark
from scorehouse.ingest.importers.tables.columns import (
    Row,
    by_key,
    json_in,
    key_of,
    put,
    time_of,
    with_tags,
)
from scorehouse.ingest.importers.tables.sheet import cell_of
from scorehouse.ingest.importers.tables.table import Reading, Rows, Shape, rejected
from scorehouse.records.model import COUNCIL, UNKNOWN, RecordError
from scorehouse.records.values import free_text, shown, to_boolean

_SIDES = {"modela": 0, "left": 0, "modelb": 1, "right": 1}
_SHORT_SIDES = {"a": 0, "b": 1}
_TIES = frozenset(("tie", "draw", "tiebothbad", "bothbad", "tiebothgood", "bothgood"))
_TIE_WITH_REMARK = re.compile(
    r"(tie|draw)(\s*[(\[:,;]|[\s_]).*|(tie|draw)-\D+", re.IGNORECASE | re.DOTALL
)
_QUESTIONS = ("questionid", "promptid")
_REVIEWERS = ("reviewer", "judge", "worker")
_IDS_WATCHED = 100_000

_SHARED_IDS = Remark(
    "several battles share an event_id, so the last of them replaces the others; "
    "if they are separate votes, rename or drop that column"
)


def _read(rows: Rows, reading: Reading) -> Iterator[Item]:
    watched: set[int] = set()
    remarks: dict[Remark, None] = {}
    counts: Counter[str] = Counter()
    for item in rows:
        if not isinstance(item, tuple):
            yield replace(item, is_vote=True) if isinstance(item, Rejected) else item
            continue
        line, row = item
        event_id = row.get("event_id")
        if hash(event_id) in watched:
            remarks[_SHARED_IDS] = None
        elif event_id is not None and len(watched) < _IDS_WATCHED:
            watched.add(hash(event_id))
        try:
            vote = _battle(row, event_id)
            yield Imported(line, _as_counted(vote, counts), is_vote=True, vote=vote)
        except RecordError as error:
            yield replace(rejected(line, str(error), row, event_id), is_vote=True)
    yield from remarks
    for what, count in counts.items():
        yield Remark(f"in {count:,} battle{'s' * (count > 1)} {what}")


def _as_counted(vote: dict[str, Any], counts: Counter[str]) -> dict[str, Any]:
    """Return the battle with what its other columns tell. The vote is known by its row alone."""
    fields = with_tags(vote, _KNOWN)
    by_column = {key_of(name): cell for name, cell in vote.items()}
    questions = (by_column.get(name) for name in ("cluster", *_QUESTIONS))
    put(fields, "cluster", next(filter(None, questions), None))
    if "conversation_a" in vote:
        _put_texts(fields)
    [review] = vote["reviews"]
    reviewer = review["reviewer"]
    outsider = apart_from_sides(reviewer, [response["model"] for response in vote["responses"]])
    if to_boolean(vote.get("anony")) is False:
        counts["the voter saw the models' names (anony is false); those votes are left out"] += 1
        fields["reviews"] = [{"reviewer": reviewer, "abstained": True}]
    elif outsider != reviewer:
        fields["reviews"] = [review | {"reviewer": outsider}]
        counts[f"the judge {shown(reviewer)} is a side; those votes count, and may favour it"] += 1
    return fields


def apart_from_sides(judge: str, models: Collection[str]) -> str:
    """Under its own name a side's vote would be a self-vote, and leave the other unopposed."""
    return f"{judge} (judge)" if judge in models else judge


def _put_texts(fields: dict[str, Any]) -> None:
    """FastChat saves both conversations whole, and `turn` says which exchange was judged."""
    turn = fields.get("turn", "")
    responses = []
    for response, side in zip(fields["responses"], "ab", strict=True):
        messages = json_in(fields.get(f"conversation_{side}", ""))
        put(fields, "query", fields.get("query") or _said(messages, "user", turn))
        responses.append(dict(response))
        put(responses[-1], "text", _said(messages, "assistant", turn))
    fields["responses"] = responses


def _said(messages: object, role: str, turn: str) -> str | None:
    listed = messages if isinstance(messages, list) else []
    said = [m.get("content") for m in listed if isinstance(m, dict) and m.get("role") == role]
    by_turn = {str(number): text for number, text in enumerate(said, start=1)}
    return free_text(by_turn.get(turn or str(len(said))))


def _battle(row: Row, event_id: str | None) -> dict[str, Any]:
    """Raw knows a vote by the hash of these fields, so they cannot change."""
    for name in ("model_a", "model_b", "winner"):
        if name not in row:
            raise RecordError(f"{name} is missing")
    fields: dict[str, Any] = dict(row)
    models = [fields.pop("model_a"), fields.pop("model_b")]
    if models[0] == models[1]:
        raise RecordError(f"the model {shown(models[0])} is on both sides, which compares nothing")
    winner = _winner(fields.pop("winner"), models)
    column = next((column for column in _REVIEWERS if column in row), None)
    if "timestamp" in row:
        put(fields, "timestamp", time_of(row["timestamp"]))
    return fields | {
        "kind": COUNCIL,
        "event_id": event_id,
        "responses": [{"label": "A", "model": models[0]}, {"label": "B", "model": models[1]}],
        "reviews": [
            {
                "reviewer": _reviewer(fields.pop(column)) if column else UNKNOWN,
                "ranking": [["A", "B"]] if winner is None else ["AB"[winner], "BA"[winner]],
            }
        ],
    }


def _reviewer(cell: str) -> str:
    # FastChat names a judge by its model and its prompt.
    listed = json_in(cell)
    return str(cell_of(listed[0]) or UNKNOWN) if listed and isinstance(listed, list) else cell


def _winner(winner: str, models: list[str]) -> int | None:
    """Return the winning side, or None for a tie."""
    if winner in models:
        return models.index(winner)
    key = key_of(winner)
    if key in _TIES:
        return None
    if key in _SIDES:
        return _SIDES[key]
    named = [side for side, model in enumerate(models) if model.casefold() == winner.casefold()]
    if len(named) == 1:
        return named[0]
    if key in _SHORT_SIDES:
        return _SHORT_SIDES[key]
    if _TIE_WITH_REMARK.fullmatch(winner):
        return None
    raise RecordError(
        f"the winner {shown(winner)} is not a side (model_a, model_b, left, right), "
        "one of the two models, or a tie"
    )


BATTLES = Shape(
    "battles",
    by_key(
        *("winner", "event_id", "category", "query", "cluster", *_REVIEWERS),
        model_a=("left",),
        model_b=("right",),
        timestamp=("timestamp_utc", "tstamp"),
    ),
    [["model_a"], ["model_b"], ["winner"]],
    (),
    _read,
    takes_json=lambda sample: "reviews" not in sample and "rankings" not in sample,
)
_KNOWN = frozenset(BATTLES.columns.values())
