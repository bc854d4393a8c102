"""Fits users' text to a terminal or a spreadsheet, and keeps it from acting on either."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile

# What makes a spreadsheet take a cell for a formula, as a regular expression.
FORMULA_START = r"^\s*[=+@-]|^[\t\r]"
# Control codes, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_NAME, _LONGEST_PART = 48, 42
_HEAD, _TAIL, _AROUND_A_FORK = 22, 14, 7


def printable(text: str, keep_lines: bool = False) -> str:
    """Spell out control codes, as `\\x1b`, so that a terminal shows them instead of obeying."""

    def spelt(match: re.Match[str]) -> str:
        return "\n" if keep_lines and match[0] == "\n" else ascii(match[0])[1:-1]

    return _UNPRINTABLE.sub(spelt, text)


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Return each system's name as a table shows it: distinct, and with what tells it apart."""
    parts = {name: name_parts(name) for name in names}
    bases = _elided({base for base, _ in parts.values()})
    settings = _elided({setting for _, own in parts.values() for setting in own})
    common: dict[str, set[str]] = {}
    for base, own in parts.values():
        common.setdefault(base, set(own)).intersection_update(own)
    short = {}
    for name, (base, own) in parts.items():
        telling = [each for each in own if each not in common[base]] or own
        shown = [settings[each] for each in telling] + ["..."] * (len(telling) < len(own))
        cut = bases[base] + (f" [{', '.join(shown)}]" if own else "")
        short[name] = cut if len(name) > max(_LONGEST_NAME, len(cut)) else name
    uses = Counter(short.values())
    return {name: cut if uses[cut] == 1 else name for name, cut in short.items()}


def name_parts(name: str) -> tuple[str, list[str]]:
    """Split `model [a=1, b=2]` into the model and its settings."""
    found = re.fullmatch(r"(.+?) \[(.+)\]", name, re.DOTALL)
    return (found[1], re.split(r", (?=[\w.-]+=)", found[2])) if found else (name, [])


def _elided(texts: set[str]) -> dict[str, str]:
    """Cut the middle out of long texts, but for the place where two with the same ends differ."""
    short, by_ends = {}, defaultdict(list)
    for text in texts:
        by_ends[text[:_HEAD], text[-_TAIL:]].append(text)
    for (head, tail), alike in by_ends.items():
        for text in alike:
            middle = []
            if forks := [shared_length(text, other) for other in alike if other != text]:
                start = max(_HEAD, min(forks) - _AROUND_A_FORK)
                middle = [text[start : max(forks) + _AROUND_A_FORK]]
            cut = "...".join([head, *middle, tail])
            short[text] = cut if len(text) > max(_LONGEST_PART, len(cut)) else text
    return short


def shared_length(one: str, other: str) -> int:
    """Return how many characters two texts start with alike."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def for_shell(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
