"""Reads a ranking that a reviewer wrote as a list. Labels merely mentioned are no ranking."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from scorehouse.records.limits import MAX_RESPONSES

Ranking = list[str | list[str]]
_Places = list[list[str]]

_MARKUP = re.compile(r"\*{2,}|(?<=\S)\*|\*(?=\S)|[`\"]|(?<![^\W_])_++|(?<!_)_++(?![^\W_])")
_HEADING = re.compile(
    r"(?:\bfinal|^[#>\d. ]{0,8}+(?:(?:my|the|overall) )*+)\ ?rank(?:ings?|\ order)\b"
    r"(?:\ of(?:\ the)?\ responses)?+"
    r"(?:,?\ ?\([^()\n]{0,60}\)|,?(?:\ from)?\ (?:best\ to\ worst|worst\ to\ best),?)?+"
    r"(?:\ (?:is|are)(?:\ as\ follows)?)?+\ ?(?::|$|(?<=is\ )|[-\u2013\u2014]\ )",
    re.IGNORECASE | re.MULTILINE,
)
_WORST_FIRST = re.compile(r"worst to best", re.IGNORECASE)

_NAMED = r"(?i:response)[ _-](?:[A-Za-z]|[A-Z]{2}|[A-Z]?\d{1,4})\b(?!['\u2019]s)"
_LABEL = re.compile(rf"{_NAMED}|\b[A-Z]\b")
_ONE = f"(?:{_LABEL.pattern})"
# What follows a label that stands as an entry, and is not the subject of a sentence.
_ENTRY_ENDS = r"(?= ?(?:$|[:(\[\u2013\u2014]|[-.,;](?: |$)|(?:are )?tied?\b))"
_ENTRY = re.compile(rf"{_ONE}(?: ?(?:[=/&]|,? ?and\b|,) ?{_ONE})*{_ENTRY_ENDS}")
_SUBJECT = re.compile(_NAMED)
_NUMBER = r"(?:(?i:rank) ?|#)?(\d{1,4})(?:(?:st|nd|rd|th)(?i: place)?)?(?:[.):]| -|(?= ))"
_MARKER = re.compile(rf"(?:#+ )?(?:(?:[-*+\u2022] )?{_NUMBER}|[-*+\u2022]) ?")
_INLINE_NUMBER = re.compile(rf"[,;]? (?=\d{{1,4}}[.)] ?{_ONE})")
_NOTE = re.compile(r" ?\([^()]{0,80}\)")
_BETTER = re.compile(r" ?(?:->|>++|\u2192) ?")
_COMMA = re.compile(r"[,;] ?(?:then )?")
_TIE = re.compile(rf"{_ONE}(?: ?[=~] ?{_ONE})*+")


class _Item(NamedTuple):
    number: int | None
    labels: list[str]
    is_bare: bool  # the line holds nothing but its labels


def read_ranking_list(text: str) -> Ranking:
    """Return the last list under a ranking heading, else a bare list that ends the text."""
    lines = (" ".join(line.split()) for line in _MARKUP.sub("", text).splitlines())
    plain = "\n".join(line for line in lines if line)
    places: _Places = []
    end = len(plain)
    for heading in reversed(list(_HEADING.finditer(plain))):
        if places := _under_heading(heading[0], plain[heading.end() : end].strip().split("\n")):
            break
        end = heading.start()
    places = places or _closing_list(plain.rsplit("\n", MAX_RESPONSES))
    return [labels[0] if len(labels) == 1 else labels for labels in places]


def _under_heading(heading: str, lines: list[str]) -> _Places:
    if len(lines) > 1 and lines[0].endswith(":") and not _item(lines[0]):
        heading += lines.pop(0)  # such as "From best to worst:"
    places = _one_line(lines[0], _BETTER) or _one_line(lines[0], _COMMA)
    if not places:
        items = _items([*_INLINE_NUMBER.split(lines[0]), *lines[1:]])
        places = _places(items)
        if items and (items[0].number or 0) > (items[-1].number or 0):
            return places[::-1]  # a countdown
    return places[::-1] if _WORST_FIRST.search(heading) else places


def _closing_list(lines: Sequence[str]) -> _Places:
    """With no heading, a list that has comments may be only a review of each response in turn."""
    if places := _one_line(lines[-1], _BETTER):
        return places
    items: list[_Item] = []
    for line in reversed(lines):
        item = _item(line)
        if not item or item.number is None or not item.is_bare:
            break
        items.append(item)
    items.reverse()
    is_whole = len(items) > 1 and [item.number for item in items] == [*range(1, len(items) + 1)]
    return _places(items) if is_whole else []


def _one_line(line: str, separator: re.Pattern[str]) -> _Places:
    parts = separator.split(_NOTE.sub("", line).strip("[]. "))
    if not all(_TIE.fullmatch(part) for part in parts):
        return []
    places = [_LABEL.findall(part) for part in parts]
    return places if len(places) > 1 or len(places[0]) > 1 else []


def _item(line: str) -> _Item | None:
    marker = _MARKER.match(line)
    start = marker.end() if marker else 0
    number = int(marker[1]) if marker and marker[1] else None
    entry = _ENTRY.match(line, start)
    if not entry and number is not None:
        entry = _SUBJECT.match(line, start)
    if not entry:
        return None
    is_bare = not line[entry.end() :].strip(".,; ")
    return _Item(number, _LABEL.findall(entry[0]), is_bare) if marker or is_bare else None


def _items(lines: Sequence[str]) -> list[_Item]:
    """Return the items of the list that starts on the first line."""
    first = _item(lines[0])
    if not first:
        return []
    items = [first]
    previous, direction = first.number, 0
    for line in lines[1:]:
        item = _item(line)
        if previous is None:
            if not item or item.number is not None:
                break
            items.append(item)
        elif item and item.number is not None:
            step = item.number - previous
            if step * direction < 0 or step > len(items) + len(items[-1].labels):
                break  # another list has begun
            items.append(item)
            previous, direction = item.number, direction or step
        elif (marker := _MARKER.match(line)) and marker[1] == str(previous + 1):
            break  # a place with no label: those after it would move up unearned
    return items


def _places(items: Sequence[_Item]) -> _Places:
    """Items that share a number are tied, unless all do: Markdown lets every item be `1.`."""
    if len({item.number for item in items}) <= 1:
        return [item.labels for item in items]
    ties = groupby(items, key=lambda item: item.number)
    return [[label for item in tie for label in item.labels] for _, tie in ties]
