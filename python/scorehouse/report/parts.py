"""What the page is made of, and how much of each thing it holds."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from scorehouse.terminal import printable

# These bound the file, whatever the warehouse holds. The page says what each one left out.
MOST_MODELS = 100  # on a leaderboard, though each group shows at least MOST_COMPARED
MOST_GROUPS = 30  # of a leaderboard
MOST_PANELLED = 10  # groups with panels under them
MOST_CATEGORIES = 40  # of a leaderboard
MOST_METRICS = 120  # counting each suite's apart
MOST_CATEGORY_ROWS = 2500  # the models of all those categories
MOST_DETAILED = 15  # models in the tables under a leaderboard
MOST_COMPARED = 10  # models in the head-to-head grid
MOST_CHARTED = 6  # models with a marker of their own; report.css has a colour for each
MOST_COLUMNS = 8  # dimensions, or classes of failure
MOST_TAGS, MOST_TAG_VALUES = 4, 12
MOST_DAYS = 90  # of a trend
MOST_EXAMPLES = 8  # anomalies, or reasons for a problem
MOST_LISTED = 30  # reviewers with no bias, or rows of a policy table
MOST_FINDINGS = 200  # regressions, or reviewers with a bias
MOST_CASES, MOST_CELLS = 1000, 300_000  # in one grid of cases, and in all of them
MOST_TEXTS, MOST_TEXT_BYTES = 20_000, 1_500_000  # results with their text, and its packed size
MOST_BYTES = 9_500_000  # of the file; pairs of systems take what the rest leaves
_LONGEST_TEXT = 1000

MISSING = "\N{EN DASH}"

Row = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str | tuple[str, ...] = ""  # one line of small print beneath, or several
    style: str = ""  # a class of report.css
    footnote: str = ""  # under the table, where touch and keyboard reach it too


@dataclass(frozen=True)
class Table:
    """The first cell of each row names it. Figures follow `text_columns` columns of words."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    text_columns: int = 1

    @cached_property
    def footnotes(self) -> dict[str, int]:
        cells = (cell for row in self.rows for cell in row if isinstance(cell, Cell))
        notes = dict.fromkeys(cell.footnote for cell in cells if cell.footnote)
        return {note: number for number, note in enumerate(notes, 1)}


@dataclass(frozen=True)
class Panel:
    """One titled table, with the chart that charts.js draws of the same figures."""

    name: str
    title: str
    reading: str
    table: Table
    chart: Row | None = None
    legend: Mapping[str, int] = field(default_factory=dict)  # each model's marker
    notes: Sequence[str] = ()
    findings: Sequence[str] = ()  # sentences that stand above the figures
    folded_as: str = ""  # the label of a table that starts folded away


def shown(text: str, keep_lines: bool = False) -> str:
    """Return users' text with its control codes spelt out, and cut short if it is very long."""
    cut = text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
    return printable(cut, keep_lines)


def figure(value: Any, pattern: str = ".3f") -> str:
    return MISSING if value is None else format(value, pattern)


def rounded(value: float | None, places: int = 3) -> float | None:
    """Return a figure for a chart, with the places that the tables show."""
    return None if value is None else round(value, places)


def interval(low: float | None, high: float | None, pattern: str = ".3f") -> str:
    return "" if low is None else f"{figure(low, pattern)} to {figure(high, pattern)}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def sentence(note: str | None) -> str:
    """Return a mart's note, which is a clause, as a sentence."""
    return f"{note[0].upper()}{note[1:]}." if note else ""


def command(*words: str) -> str:
    return shlex.join(["scorehouse", *words])


def left_out(kept: int, total: int, what: str, where: str) -> list[str]:
    """Return the note for a list that was cut short. `where` is a command, or a published table."""
    if kept >= total:
        return []
    lister = where if where.startswith("scorehouse ") else command("sql", f"from {where}")
    return [f"Showing {kept:,} of {total:,} {what}. `{lister}` lists them all."]
