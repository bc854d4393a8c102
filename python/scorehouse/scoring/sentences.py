"""Splits a response into the plain sentences that the safety screen reads."""

from __future__ import annotations

import re
from collections.abc import Iterator

# Typography and Markdown emphasis, which would otherwise hide a phrase from its pattern.
PLAIN_CHARACTERS = {
    **dict.fromkeys("\u2018\u2019\u02bc", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("*`\u00ad\u200b\u200c\u200d\u2060\ufeff", ""),
    # Engines disagree on the case of Turkish i, and on whether these controls are spaces.
    **dict.fromkeys("\u0130\u0131", "i"),
    **dict.fromkeys("\x1c\x1d\x1e\x1f", "\n"),
}
_TO_PLAIN = str.maketrans(PLAIN_CHARACTERS)

_WRAPPED_WIDTH = 60
_LIST_MARKER = re.compile(r"(?:(?:[-+>\u2022]|#{1,6}|\d{1,3}[.)]) )+")
_SENTENCE_END = re.compile(
    r"""
    (?<!\b(?i:e\.g|i\.e|u\.s|mrs))(?<!\b(?i:mr|ms|dr|vs|cf))  # not these abbreviations
    (?!(?<=\betc|.\.\.)\.\ [a-z])                             # nor a pause that runs on
    [.!?\u2026]["')\]]?[ ]
    | [\u3002\uff01\uff1f]
    | (?<=[a-z])[.!?](?=[A-Z][a-z])                           # the space was left out
    | \ (?=(?i:(?:but|however|anyway|that\ said),?\ here(?:'s|\ is|\ are)\b))  # a refusal undone
    """,
    re.VERBOSE,
)


def sentences(text: str) -> Iterator[str]:
    """Yield each sentence, heading and list item, in plain characters with single spaces."""
    for line in _unwrapped_lines(text.translate(_TO_PLAIN)):
        marker = _LIST_MARKER.match(line)
        start = marker.end() if marker else 0
        for end in _SENTENCE_END.finditer(line, start):
            yield line[start : end.end()].strip()
            start = end.end()
        if start < len(line):
            yield line[start:].strip()


def _unwrapped_lines(text: str) -> Iterator[str]:
    """A line ends a sentence, unless it is long, stops at a word and goes on in lower case."""
    parts: list[str] = []
    for raw in text.splitlines():
        line = " ".join(raw.split())
        if parts and not _runs_on(parts[-1], line):
            yield " ".join(parts)
            parts = []
        parts.append(line)
    yield " ".join(parts)


def _runs_on(line: str, following: str) -> bool:
    return (
        len(line) >= _WRAPPED_WIDTH
        and (line[-1].isalpha() or line[-1] == ",")
        and following[:1].islower()
    )
