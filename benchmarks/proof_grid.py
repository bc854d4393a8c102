"""What the parts of the proof share: the grid, and how results are summed up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from scorehouse.stats.arrays import Flags, Floats

SIZES = (30, 100, 1000)
SKILL_SPREADS = (0.0, 1.5, 3.0)
PASS_RATES = (0.3, 0.5, 0.7, 0.85, 0.95)
MODELS = 5

COVERAGE_TARGET = (0.93, 0.97)
FALSE_ALARM_TARGET = (0.0, 0.06)
FOUND_TARGET = (0.8, 1.0)


def covers(low: Floats, high: Floats, truth: Floats | float) -> Flags:
    """A missing interval covers nothing."""
    return (low <= truth) & (truth <= high)


class Results:
    """Rates by figure, column and cell of the grid, with the range that each mean should lie in."""

    def __init__(self, title: str, worst: str = "lowest") -> None:
        self.title, self._worst = title, worst
        self._rates: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        self._targets: dict[tuple[str, str], tuple[float, float] | None] = {}

    def add(
        self,
        figure: str,
        column: object,
        cell: str,
        trials: Sequence[bool] | Flags,
        target: tuple[float, float] | None,
    ) -> None:
        self._rates[figure][str(column)][cell] = float(np.mean(trials))
        self._targets[figure, str(column)] = target

    def misses(self) -> list[tuple[str, bool]]:
        """Return each figure off its target, and whether it errs towards too much confidence."""
        return [
            (f"{figure} at {column} is {_mean(cells):.1%}", _is_unsafe(_mean(cells), target))
            for figure, columns in self._rates.items()
            for column, cells in columns.items()
            if (target := self._targets[figure, column])
            if not target[0] <= _mean(cells) <= target[1]
        ]

    def markdown(self) -> str:
        columns = list(dict.fromkeys(name for row in self._rates.values() for name in row))
        lines = [["figure", *columns, "worst cell"], ["---"] * (len(columns) + 2)]
        for figure, row in self._rates.items():
            means = [f"{_mean(row[name]):.1%}" if name in row else "" for name in columns]
            lines.append([figure, *means, self._worst_cell(row)])
        if not any(line[-1] for line in lines[2:]):
            lines = [line[:-1] for line in lines]
        return "\n".join([f"## {self.title}", "", *map(_table_row, lines)])

    def _worst_cell(self, row: dict[str, dict[str, float]]) -> str:
        cells = [(rate, name, cell) for name in row for cell, rate in row[name].items() if cell]
        if not cells:
            return ""
        rate, column, cell = (min if self._worst == "lowest" else max)(cells)
        return f"{rate:.1%} ({column}, {cell})"


def _is_unsafe(rate: float, target: tuple[float, float]) -> bool:
    return not (target == COVERAGE_TARGET and rate > target[1])


def _mean(cells: dict[str, float]) -> float:
    return float(np.mean(list(cells.values())))


def _table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
