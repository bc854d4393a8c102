"""Reads what a record says in words, and the tokens that it used.

These were once unknown fields, free to hold anything, so none of them gets a record rejected.
The payload keeps each whole; what is read here is cut to the length that is published.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from scorehouse.records.case import has_error
from scorehouse.records.decoding import decode_json
from scorehouse.records.model import COUNCIL, RecordError
from scorehouse.records.review import written_reviews
from scorehouse.records.values import free_text, is_absent, to_decimal

TEXT_FIELDS = ("description", "input", "output", "expected", "reason")
TOKEN_FIELDS = ("input_tokens", "output_tokens")
MAX_TEXT_LENGTH = 4000
MAX_TOKENS = 10**12
ERROR_PREFIX = "error: "
# A text that starts with the first and holds the second may be a list of messages, as JSON.
SIGNS_OF_MESSAGES = ("[", '"role"')


def texts_of(kind: str, fields: Mapping[str, Any]) -> dict[str, str | int | None] | None:
    """Return the record's row of `raw.texts`, or None if it has nothing for one."""
    if kind == COUNCIL:
        fields = {"input": fields.get("query"), "reason": joined_reviews(written_reviews(fields))}
    texts = {name: readable(fields.get(name)) for name in TEXT_FIELDS}
    if texts["reason"] is None and has_error(fields) and (error := readable(fields["error"])):
        texts["reason"] = ERROR_PREFIX + error
    row: dict[str, str | int | None] = {
        **{name: text and text[:MAX_TEXT_LENGTH] for name, text in texts.items()},
        **{name: token_count(fields.get(name)) for name in TOKEN_FIELDS},
    }
    return row if any(cell is not None for cell in row.values()) else None


def joined_reviews(reviews: Iterable[tuple[str, str | None]]) -> str | None:
    """Join each reviewer's name and text. Long ones are cut alike, so that none is crowded out."""
    said = [f"{name}: {text}" for name, text in reviews if not is_absent(text)]
    if len(whole := "\n".join(said)) <= MAX_TEXT_LENGTH:
        return whole or None
    return "\n".join(each[: MAX_TEXT_LENGTH // len(said) - 1] for each in said)


def readable(value: object) -> str | None:
    """Return any JSON value as text. A conversation gets a line for each of its messages."""
    if is_absent(value) or value != value or value in ([], {}):
        return None
    messages, (start, sign) = value, SIGNS_OF_MESSAGES
    if isinstance(value, str) and value.startswith(start) and sign in value:
        with suppress(RecordError):
            messages = decode_json(value.encode(errors="replace"))
    if isinstance(messages, list) and messages and all(map(_is_message, messages)):
        return "\n".join(map(_message_text, messages))
    return free_text(value)


def token_count(value: object) -> int | None:
    count = to_decimal(value)
    return int(count) if count is not None and 0 <= count <= MAX_TOKENS and not count % 1 else None


def _is_message(item: object) -> bool:
    return isinstance(item, Mapping) and isinstance(item.get("role"), str) and "content" in item


def _message_text(message: Mapping[str, Any]) -> str:
    """Whatever else a message holds, such as a call of a tool, follows as JSON."""
    content = message["content"]
    parts = list(map(_part_text, content if isinstance(content, list) else [content]))
    others = {name: v for name, v in message.items() if v and name not in ("role", "content")}
    return f"{message['role']}: " + "\n".join(filter(None, [*parts, readable(others)]))


def _part_text(part: object) -> str | None:
    """An image or a sound stands as its type, since its bytes would fill the text."""
    if isinstance(part, Mapping) and isinstance(part.get("text"), str):
        return free_text(part["text"])
    kind = str(part.get("type")) if isinstance(part, Mapping) else ""
    return f"[{kind}]" if "image" in kind or "audio" in kind else free_text(part)
