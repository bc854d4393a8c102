"""Conversations saved by Karpathy's llm-council app: a council for each answer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count
from string import ascii_uppercase

from scorehouse.ingest.importers.interface import Imported, Importer, Item, Remark
from scorehouse.ingest.importers.json_records import read_objects
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tools.council_stages import (
    on_mentions,
    response_of,
    responses_of,
    reviews_of,
)
from scorehouse.ingest.importers.tools.rows import (
    Fields,
    as_list,
    as_name,
    as_object,
    content_id,
    converted,
    picked,
    present,
    rejection,
)
from scorehouse.records.model import COUNCIL, RecordError


def _is_answered(fields: Fields) -> bool:
    return any("stage1" in as_object(message) for message in as_list(fields.get("messages")))


def _unwrapped(fields: Fields) -> Fields:
    """Forks keep the conversation one level down, under a name of their own."""
    holders = (fields, *map(as_object, fields.values()))
    return fields | next(filter(_is_answered, holders), {})


def _is_conversation(fields: Fields) -> bool:
    messages = [as_object(message) for message in as_list(fields.get("messages"))]
    is_unanswered = fields.keys() == {"id", "created_at", "title", "messages"} and all(
        message.get("role") == "user" for message in messages
    )
    return is_unanswered or _is_answered(_unwrapped(fields))


def _recognises(source: Source) -> bool:
    return any(map(_is_conversation, source.samples))


def _councils(row: Imported) -> Iterator[Item]:
    conversation = _unwrapped(row.fields)
    messages = conversation.get("messages")
    if not isinstance(messages, list):
        raise RecordError("messages are missing")
    conversation_id = as_name(conversation.get("id"))
    query = None
    for index, message in enumerate(map(as_object, messages)):
        if message.get("role") == "user":
            query = message.get("content")
            continue
        event_id = f"{conversation_id}:{index}" if conversation_id else content_id(query, message)
        if not as_list(message.get("stage1")):
            reason = f"message {index} has no answers in stage1"
            yield rejection(Imported(row.line, message), reason, event_id)
            continue
        council = {
            "kind": COUNCIL,
            "event_id": event_id,
            "timestamp": message.get("timestamp") or conversation.get("created_at"),
            "query": query,
            **_responses(message),
            "reviews": reviews_of(message.get("stage2")),
            "synthesis": message.get("stage3"),
            **picked(conversation, "title"),
        }
        yield Imported(row.line, present(council))
        yield from on_mentions(council)
    if not messages or as_object(messages[-1]).get("role") == "user":
        yield Remark("a conversation ends with no answer yet, which leaves nothing to score there")


def _responses(message: Fields) -> Fields:
    answers = [as_object(answer) for answer in message["stage1"]]
    # The app labels answers in order and saves no map. Forks that shuffle them save one.
    if saved := as_object(as_object(message.get("metadata")).get("label_to_model")):
        return responses_of(saved, answers, {})
    labels = chain(ascii_uppercase, map(str, count(len(ascii_uppercase) + 1)))
    labelled = zip(labels, answers, strict=False)
    return {"responses": [response_of(f"Response {x}", answer, {}) for x, answer in labelled]}


def _read(source: Source) -> Iterator[Item]:
    return converted(read_objects(source), _councils)


IMPORTER = Importer("karpathy-council", _recognises, _read)
