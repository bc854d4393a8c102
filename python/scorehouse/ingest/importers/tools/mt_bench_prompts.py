"""Finds the question and the answers in what FastChat asked its judge, their only copy in a row."""

from __future__ import annotations

from scorehouse.ingest.importers.tools.rows import as_name

_USER = "\n\n### User:\n"


def question_in(prompt: object) -> str | None:
    """Return the question of the judged turn; None if the prompt is not one of FastChat's own."""
    if turn := _second_turn(prompt, "A"):
        return turn[0]
    return _between(prompt, "Question]\n", "\n\n[The Start of ")


def answer_in(prompt: object, label: str) -> str | None:
    if turn := _second_turn(prompt, label):
        return turn[1]
    answers = (
        _between(prompt, f"[The Start of {name}'s Answer]\n", f"\n[The End of {name}'s Answer]")
        for name in (f"Assistant {label}", "Assistant")
    )
    return next(filter(None, answers), None)


def _second_turn(prompt: object, label: str) -> tuple[str, str] | None:
    title = f"Assistant {label}'s Conversation with User|>"
    talk = _between(prompt, f"<|The Start of {title}", f"\n\n<|The End of {title}") or ""
    # An answer that runs on into turns of its own leaves no telling where the real ones part.
    turns = talk.split(_USER)
    if len(turns) != 3:
        return None
    question, _, answer = turns[2].partition(f"\n\n### Assistant {label}:\n")
    return question, answer


def _between(prompt: object, start: str, end: str) -> str | None:
    inside, found, _ = (as_name(prompt) or "").partition(start)[2].partition(end)
    return inside if found else None
