"""What an explanation is made of, and how its rows are read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from scorehouse.query.cases_details import flat
from scorehouse.query.figures import Figure, figure, interval_text
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts, Rows

Row = dict[str, Any]
# Enough for every vote of a council of ten.
_BRIEF_ROWS = 100
MOST_TERMS = 8
ANSWERS = "answers"  # the section whose rows are attempts with their text, which no table suits


@dataclass(frozen=True)
class Selection:
    rows: list[Row] = field(default_factory=list)
    left_out: int = 0


@dataclass(frozen=True)
class Section:
    """One step. Programs get its rows as the marts hold them; people get each through `show`."""

    name: str
    title: str = ""
    selection: Selection = field(default_factory=Selection)
    show: Callable[[Row], Row] | None = None  # None shows people no table
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Explanation:
    kind: str
    id: str
    sections: list[Section]

    def objects(self) -> Iterator[Row]:
        """Yield each sentence and each row, saying where it belongs."""
        for section in self.sections:
            place = {"kind": self.kind, "id": self.id, "section": section.name}
            if section.notes:
                yield place | {
                    "section": "notes",
                    "about": section.name,
                    "text": " ".join(section.notes),
                }
            rows = section.selection.rows
            for row in map(flat, rows) if section.name == ANSWERS else rows:
                yield place | {k: float(v) if isinstance(v, Decimal) else v for k, v in row.items()}


def as_rows(explanations: Iterable[Explanation]) -> Rows:
    """Return one table, with the columns of every section."""
    objects = [row for explanation in explanations for row in explanation.objects()]
    columns = list(dict.fromkeys(name for row in objects for name in row))
    return Rows(columns, [[row.get(name) for name in columns] for row in objects])


class Reader:
    """Reads one published build. Values are quoted, since binding one makes DuckDB import numpy."""

    def __init__(self, marts: Marts, is_brief: bool, window: str | None) -> None:
        self.marts = marts
        self.is_brief = is_brief
        self.window = window
        [self.settings] = marts.dicts("from policy.settings")

    def select(
        self, query: str, order: str, first: str | None = None, most: int = _BRIEF_ROWS
    ) -> Selection:
        """Return the rows in `order`. When brief, keep the `most` that lead by `first`."""
        if not self.is_brief:
            return Selection(self.marts.dicts(f"from ({query}) order by {order}"))
        choice = f"{first}, {order}" if first else order
        rows = self.marts.dicts(
            f"from (from ({query}) order by {choice} limit {most}) order by {order}"
        )
        if len(rows) < most:
            return Selection(rows)
        [count] = self.marts.column(f"select count(*) from ({query})")
        return Selection(rows, count - most)

    def problems(self, condition: str) -> Section:
        rows = self.select(
            "select severity, record_id, source_file, line, reason from audit.problems "
            f"where not is_resolved and ({condition})",
            "severity, source_file, line, reason",
            most=20,
        )
        return Section("problems", "Repairs and rejections", rows, _problem)

    def record_problems(self, table: str, key: str, name: str) -> Section:
        """List the repairs to the current version of a record, and any rejected version of it."""
        current = f"select load_id, line from intermediate.{table} where {key} = {literal(name)}"
        return self.problems(
            f"record_id = {literal(name)} "
            f"and (severity = 'rejected' or (load_id, line) in ({current}))"
        )


def _problem(row: Row) -> Row:
    what = "this line was rejected" if row["severity"] == "rejected" else "repaired"
    return {"where": place_of(row), "what": f"{what}: {row['reason']}"}


def place_of(row: Row) -> str:
    return f"{row['source_file']}, line {row['line']}"


def time_of(row: Row) -> str:
    time = row["recorded_at"]
    return "no time" if time is None else f"{time.isoformat(' ', 'seconds')} UTC"


def exact(number: Decimal | None) -> Decimal | None:
    """Drop the zeros that pad a stored decimal."""
    return None if number is None else Decimal(f"{number.normalize():f}")


def short(number: float | None) -> Decimal | Figure | None:
    """Give a slot, a number of points or a total as a person writes it: 2, 1.5, 0.667."""
    if number is None:
        return None
    text = figure(float(number))
    return text if "e" in text else exact(Decimal(text))


def mean_of(terms: Sequence[object]) -> str:
    """Write out a mean, or return nothing where that would be too long to follow."""
    if not 1 < len(terms) <= MOST_TERMS:
        return ""
    return f"({' + '.join(map(str, terms))}) / {len(terms)}"


def interval_of(row: Row, places: int = 3) -> str:
    return interval_text(row["ci_low"], row["ci_high"], places)


def remarks(*conditions: tuple[object, str]) -> str:
    """Join the remarks whose condition holds."""
    return "; ".join(remark for holds, remark in conditions if holds)
