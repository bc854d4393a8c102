"""Lays out one leaderboard: a table with each model's interval drawn in its row."""

from __future__ import annotations

import math
from dataclasses import dataclass

from scorehouse.query.corrected import CORRECTED_KEY, has_correction, on_corrected_leader
from scorehouse.query.directions import how_to_settle
from scorehouse.query.leaderboard import METRICS
from scorehouse.report.parts import MISSING, Cell, Row, counted, figure, interval
from scorehouse.report.slices import Slice

_TICK_STEPS = (1, 2, 2.5, 5, 10, 20)  # times a power of ten
_MOST_STEPS = 5
_NARROWEST = 1e-4  # of the values' size, so that the ticks' labels differ
_POOLS = "Ratings compare models only within one pool."
_FURTHER_NOTES = {
    "council": "The rating (Bradley-Terry) allows for the strength of each model's rivals.",
    "rubric": "The calibrated score allows for harsh and lenient reviewers.",
}


@dataclass(frozen=True)
class Axis:
    first: int  # the lowest tick, in steps from zero
    step: float
    steps: int

    @classmethod
    def around(cls, values: list[float], scale: tuple[int, int] | None) -> Axis:
        """Return the finest axis of round ticks that holds the values."""
        low, high = min(values, default=0), max(values, default=0)
        if high - low <= max(_NARROWEST * max(-low, high), 1e-300):
            bottom, top = scale or (0, 0 if abs(low) > 1e-290 else 1)
            low, high = min(low, bottom), max(high, top)
        power = 10.0 ** math.floor(math.log10(high / _MOST_STEPS - low / _MOST_STEPS))
        for step in (each * power for each in _TICK_STEPS):
            first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
            if last - first <= _MOST_STEPS:
                break
        return cls(first, step, last - first)

    @property
    def ticks(self) -> list[str]:
        return [f"{(self.first + n) * self.step:.7g}" for n in range(self.steps + 1)]

    def place(self, value: float) -> str:
        return f"{(value / self.step - self.first) / self.steps:z.1%}"


@dataclass(frozen=True)
class Standings:
    rows: list[Row]
    axis: Axis
    further_header: str
    further: list[Cell]
    notes: list[str]
    caution: str


def standings(view: Slice, most: int) -> Standings:
    """`view` is one comparison group."""
    rows = view.rows[:most]
    ends = [row[key] for row in rows for key in ("score", "ci_low", "ci_high")]
    axis = Axis.around([end for end in ends if end is not None], view.wording.scale)
    header, further = _further_column(view, rows)
    reasons = {row["interval_note"] for row in rows if row["ci_low"] is None}
    notes = [f"No interval: {reason}." for reason in sorted(filter(None, reasons))]
    notes += sorted({cell.footnote for cell in further} - {""})
    notes += view.only_leaders(most, view.command())
    return Standings(rows, axis, header, further, notes, _caution(view))


def key(view: Slice) -> str:
    """Say how to read a leaderboard's tables."""
    return (
        "A line is a 95% interval. The rank range holds the ranks that the data cannot rule out, "
        f"and a filled dot marks a model that could be first. {_FURTHER_NOTES.get(view.board, '')}"
    )


def _caution(view: Slice) -> str:
    if view.direction == "unknown":
        return how_to_settle(view.marts, str(view.of.suite_id), str(view.of.metric))
    if view.board == METRICS:
        return " ".join(
            ["Lower is better."] * (view.direction == "lower") + on_corrected_leader(view.rows)
        )
    # An earlier release's marts have no groups, so one order may hold what cannot be compared.
    if len({row["is_complete"] for row in view.rows}) > 1:
        return (
            "Models marked incomplete did not run every suite. They rank after those that did, "
            "on different tests: choose a suite to compare like with like."
        )
    if view.board == "council" and view.marts.column(
        f"select 1 from marts.model_comparisons where board = 'council' and {view.here()} "
        f"and difference is null and comparison_group = {view.rows[0]['comparison_group']} limit 1"
    ):
        return "Some of these models cannot be compared, so the order between them says nothing."
    return ""


def _further_column(view: Slice, rows: list[Row]) -> tuple[str, list[Cell]]:
    if view.board == "council":
        ratings = {row["model"]: row for row in view.read("council_ratings")}
        is_split = len({row["component"] for row in ratings.values() if row["is_estimable"]}) > 1
        return "Rating", [_rating(ratings[row["model"]], is_split) for row in rows]
    if view.board == "rubric":
        return "Calibrated", [Cell(figure(row["calibrated_score"])) for row in rows]
    if view.board == "suites":
        return "Errors", [Cell(f"{row['error_count']:,}") for row in rows]
    if any(map(has_correction, rows)):
        return "Corrected", [_corrected(view, row) for row in rows]
    if view.board == METRICS:
        return "Missing", [Cell(f"{row['missing_count']:,}") for row in rows]
    return "Grade", [Cell(row["grade"], row["grade_label"]) for row in rows]


def _corrected(view: Slice, row: Row) -> Cell:
    if not has_correction(row):
        return Cell(MISSING, footnote=f"No corrected score: {row['corrected_note']}.")
    span = view.interval(row["corrected_ci_low"], row["corrected_ci_high"]) or "no interval"
    return Cell(view.figure(row["corrected_score"]), span, footnote=CORRECTED_KEY)


def _rating(row: Row, is_split: bool) -> Cell:
    if row["rating"] is None:
        return Cell("none", footnote=f"No rating: {row['note']}.")
    detail = interval(row["ci_low"], row["ci_high"], ".0f") or "no interval"
    pool = f" (pool {row['component']})" if is_split else ""
    footnote = f"Ratings: {row['note']}." if row["note"] else ""
    return Cell(f"{row['rating']:.0f}{pool}", detail, footnote=footnote or _POOLS * is_split)


def caveat(view: Slice, row: Row) -> str:
    """Return what to know about a model's place, beyond its interval."""
    # Where a whole group ran the same suites, its title says which.
    is_behind = not row["is_complete"] and view.rows[0]["is_complete"]
    remarks = [
        f"incomplete: {counted(row['suite_count'], 'suite')}" if is_behind else "",
        "low confidence" if row.get("confidence") == "low" else "",
        row["caveat"],
    ]
    return "; ".join(filter(None, remarks))
