"""Lays one case out for people. Users' text stands behind a bar, or in code, so it stays text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

from scorehouse.cli.options import Format
from scorehouse.query.cases_details import Detail
from scorehouse.query.explain.sections import short
from scorehouse.records.model import NO_RUN
from scorehouse.terminal import printable

_BRIEF_LENGTH, _BRIEF_LINES, _LONGEST_TITLE = 600, 12, 120
_SHARED, _OWN = ("tags", "input", "expected"), ("output", "reason")


def case_text(
    sides: Sequence[Detail],
    output_format: Format,
    labels: Sequence[str] = (),
    is_whole: bool = False,
) -> str:
    """Return a case with each side's answer. A side is an attempt from `details_of`.

    `labels`, such as baseline and candidate, go before the sides' names. What all sides have alike
    is said once. Long texts are cut, unless `is_whole`.
    """
    layout = _Markdown() if output_format is Format.MARKDOWN else _Terminal()
    alike = [name for name in _SHARED if len({side[name] for side in sides} - {None}) == 1]

    def texts(names: Sequence[str], among: Sequence[Detail]) -> Iterator[str]:
        for name in names:
            if text := next(filter(None, (side[name] for side in among)), None):
                yield layout.text(name, _lines(_tags(text) if name == "tags" else text, is_whole))

    first = sides[0]
    description = next(filter(None, (side["description"] for side in sides)), "")
    is_case = first["board"] in ("suites", "metrics")
    name = f"{first['category']}/{first['item_id']}" if is_case else first["item_id"]
    names = [name] if description in ("", first["item_id"]) else [_title(description), name]
    parts = [layout.title(*names), *texts(alike, sides)]
    for number, side in enumerate(sides):
        label = f"{labels[number]}: " if labels else ""
        parts.append(layout.side(label + _system(side), _grades(side)))
        parts += texts([*(name for name in _SHARED if name not in alike), *_OWN], [side])
    return layout.separator.join(parts)


class _Terminal:
    separator = "\n"

    def title(self, name: str, its_id: str | None = None) -> str:
        return printable(f"-- {name} --" if its_id is None else f"-- {name} ({its_id}) --")

    def side(self, system: str, grades: str) -> str:
        return printable(f"* {system}: {grades}")

    def text(self, name: str, lines: list[str]) -> str:
        margins = [name, *[""] * (len(lines) - 1)]
        return "\n".join(map("  {:8} | {}".format, margins, lines))


class _Markdown:
    """Escaping would not do: a forge still links addresses, @names and #numbers outside code."""

    separator = "\n\n"

    def title(self, name: str, its_id: str | None = None) -> str:
        return f"#### {self._code(name)}" + ("" if its_id is None else f" ({self._code(its_id)})")

    def side(self, system: str, grades: str) -> str:
        return f"**{self._code(system)}**: {self._code(grades)}"

    def text(self, name: str, lines: list[str]) -> str:
        fence = self._ticks("\n".join(lines), 3)
        return "\n".join([f"{name.capitalize()}:", f"{fence}text", *lines, fence])

    def _code(self, text: str) -> str:
        ticks, padding = self._ticks(text, 1), " " * ("`" in text)
        return f"{ticks}{padding}{printable(text)}{padding}{ticks}"

    def _ticks(self, text: str, fewest: int) -> str:
        return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _lines(text: str, is_whole: bool) -> list[str]:
    whole = text.replace("\r\n", "\n").strip("\n")
    kept = whole if is_whole else "\n".join(whole[:_BRIEF_LENGTH].split("\n")[:_BRIEF_LINES])
    lines = [printable(line.expandtabs(4)) for line in kept.split("\n")]
    if left_out := len(whole) - len(kept):
        lines.append(f"... and {left_out:,} more characters")
    return lines


def _title(description: str) -> str:
    line = " ".join(description.split())
    return line if len(line) <= _LONGEST_TITLE else line[:_LONGEST_TITLE] + "..."


def _tags(tags: str) -> str:
    return ", ".join(f"{name}={value}" for name, value in json.loads(tags).items())


def _system(side: Detail) -> str:
    parts = [side["model"]]
    if side["run_id"] != NO_RUN:
        parts.append(f"run {side['run_id']}")
    if side["attempt_count"] > 1:
        parts.append(f"attempt {side['attempt']} ({side['attempt_count']:,} in all)")
    return ", ".join(parts)


def _grades(side: Detail) -> str:
    def said(grade: Detail) -> str:
        if grade["value"] is None:
            return f"{grade['metric']} missing"
        if grade["metric"] == "pass" and grade["outcome"] and grade["value"] in (0, 1):
            return str(grade["outcome"])
        return f"{grade['metric']} {short(grade['value'])}"

    text = ", ".join(map(said, side["grades"])) or "no grade"
    if side["attempt_count"] == 1 or side.get("score") is None:
        return text
    metric = side["metric"] if side["board"] == "metrics" else "score"
    return f"{text}; mean {metric} {short(side['score'])}"
