"""Lays one case out for people. Users' text stands behind a bar, or in code, so it stays text."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from scorehouse.cli.options import Format
from scorehouse.cli.output import Prose, fence_for, markdown_code, markdown_text
from scorehouse.query.cases_details import Detail
from scorehouse.query.explain.sections import short
from scorehouse.records.model import NO_RUN
from scorehouse.terminal import for_shell, printable

if TYPE_CHECKING:
    from scorehouse.query.evidence import Evidence

_BRIEF_LENGTH, _BRIEF_LINES, _LONGEST_TITLE, _LONGEST_CELL = 600, 12, 120, 50
_SHARED, _OWN = ("tags", "input", "expected"), ("output", "reason")


def case_text(
    sides: Sequence[Detail],
    output_format: Format,
    labels: Sequence[str] = (),
    is_whole: bool = False,
    grades: str | None = None,
) -> str:
    """Return a case with each side's answer. A side is an attempt from `details_of`.

    `labels`, such as baseline and candidate, go before the sides' names. What all sides have alike
    is said once. Long texts are cut, unless `is_whole`. `grades` is said in place of a side's own.
    """
    layout = _layout(output_format)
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
        parts.append(layout.side(label + _system(side), grades or _grades(side)))
        parts += texts([*(name for name in _SHARED if name not in alike), *_OWN], [side])
    return layout.separator.join(parts)


def print_evidence(
    evidence: Evidence, labels: Sequence[str], home: Path | None, output_format: Format
) -> None:
    """Print the cases, and the command that lists the rest."""
    for sides in evidence.cases:
        print("\n" + case_text(sides, output_format, labels))
    if evidence.options:
        words = ["scorehouse", "cases", *evidence.options, *(["--home", str(home)] if home else [])]
        print("\nTo read the answers and their graders' reasons:")
        print(_layout(output_format).command(printable(for_shell(words))))


def brief_description(description: str | None) -> str | None:
    return description and Prose(_title(description, _LONGEST_CELL))


def _layout(output_format: Format) -> _Markdown | _Terminal:
    return _Markdown() if output_format is Format.MARKDOWN else _Terminal()


class _Terminal:
    separator = "\n"

    def title(self, name: str, its_id: str | None = None) -> str:
        return printable(f"-- {name} --" if its_id is None else f"-- {name} ({its_id}) --")

    def side(self, system: str, grades: str) -> str:
        return printable(f"* {system}: {grades}")

    def text(self, name: str, lines: list[str]) -> str:
        margins = [name, *[""] * (len(lines) - 1)]
        return "\n".join(map("  {:8} | {}".format, margins, lines))

    def command(self, line: str) -> str:
        return f"  {line}"


class _Markdown:
    """Escaping would not do: a forge still links addresses, @names and #numbers outside code."""

    separator = "\n\n"

    def title(self, name: str, its_id: str | None = None) -> str:
        return f"#### {markdown_code(name)}" + (
            "" if its_id is None else f" ({markdown_code(its_id)})"
        )

    def side(self, system: str, grades: str) -> str:
        return f"**{markdown_code(system)}**: {markdown_code(grades)}"

    def text(self, name: str, lines: list[str]) -> str:
        fence = fence_for("\n".join(lines))
        return "\n".join([f"{name.capitalize()}:", f"{fence}text", *lines, fence])

    def command(self, line: str) -> str:
        if "<" in line:  # names are escaped, as in the tables above it
            return markdown_text(line)
        fence = fence_for(line)
        return f"{fence}sh\n{line}\n{fence}"


def _lines(text: str, is_whole: bool) -> list[str]:
    whole = text.replace("\r\n", "\n").strip("\n")
    kept = whole if is_whole else "\n".join(whole[:_BRIEF_LENGTH].split("\n")[:_BRIEF_LINES])
    lines = [printable(line.expandtabs(4)) for line in kept.split("\n")]
    if left_out := len(whole) - len(kept):
        lines.append(f"... and {left_out:,} more characters")
    return lines


def _title(description: str, longest: int = _LONGEST_TITLE) -> str:
    line = " ".join(description.split())
    return line if len(line) <= longest else line[:longest] + "..."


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
        name = "score" if side["board"] == "suites" else grade["metric"]  # a rate is no verdict
        return f"{name} {short(grade['value'])}"

    text = ", ".join(map(said, side["grades"])) or "no grade"
    if side["attempt_count"] == 1 or side.get("score") is None:
        return text
    metric = side["metric"] if side["board"] == "metrics" else "score"
    return f"{text}; mean {metric} {short(side['score'])}"
