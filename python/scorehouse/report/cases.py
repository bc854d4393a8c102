"""Packs the grids of cases against systems, and the text behind their worst results."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from scorehouse.query.case_grid import Case, Grid, Result, list_grids, read_grid
from scorehouse.query.cases_details import Detail, ItemKey, details_of, why_no_text
from scorehouse.query.figures import figure
from scorehouse.query.leaderboard import METRICS
from scorehouse.report.packing import Numbered, packed
from scorehouse.report.parts import (
    MOST_CASES,
    MOST_CELLS,
    MOST_METRICS,
    MOST_TEXT_BYTES,
    MOST_TEXTS,
    Row,
    command,
    left_out,
    shown,
)
from scorehouse.store.marts import Marts

_TEXTS = ("description", "input", "output", "expected", "reason")
_SHADES = 4  # report.css has one for each
_NO_TEXT = "This report was written with --no-text, so it holds no inputs, outputs or reasons."


@dataclass(frozen=True)
class Cases:
    choices: list[tuple[str, str]]  # each grid's value and label
    opening: str
    notes: list[str]
    packs: dict[str, Markup]


class _Wanted(NamedTuple):
    """A result whose text is wanted. The worst sort first."""

    has_passed: bool
    standing: float
    row: int
    grid: int
    column: int
    key: ItemKey


def read_cases(marts: Marts, with_text: bool) -> Cases | None:
    every_sheet = list_grids(marts) if marts.are_current else []
    sheets = sorted(every_sheet[:MOST_METRICS], key=lambda sheet: sheet["category"])
    if not sheets:
        return None
    grids = [
        read_grid(marts, sheet["suite_id"], sheet["metric"], _most_cases(sheet, len(sheets)))
        for sheet in sheets
    ]
    what = "suites and metrics, those with the most data"
    notes = left_out(len(sheets), len(every_sheet), what, command("cases", "--all"))
    withheld = why_no_text(marts) if with_text else _NO_TEXT
    texts, about_text = (packed(None), [withheld]) if withheld else _texts(marts, sheets, grids)
    return Cases(
        [(sheet["category"], f"{sheet['suite_id']}: {sheet['metric']}") for sheet in sheets],
        every_sheet[0]["category"],
        notes + about_text,
        {"grids": packed(list(map(_grid, sheets, grids))), "texts": texts},
    )


def _most_cases(sheet: Row, sheet_count: int) -> int:
    return min(MOST_CASES, max(1, MOST_CELLS // (sheet_count * len(sheet["models"]))))


def _grid(sheet: Row, grid: Grid) -> Row:
    """Each cell is the number of a distinct result, or -1 where the system lacks the case."""
    results = Numbered()
    lister = command("cases", "--suite", sheet["suite_id"], "--metric", sheet["metric"], "--all")

    def row(case: Case) -> Row:
        own = map(case.results.get, sheet["models"])
        tags = json.loads(case.tags or "{}")
        return {
            "id": shown(case.case_id),
            "tags": shown(", ".join(f"{name}={value}" for name, value in tags.items())),
            "finding": (case.finding or "").replace("_", " "),
            "isDisputed": case.is_disputed,
            "cells": [-1 if each is None else results[_result(sheet, each)] for each in own],
        }

    return {
        "suite": shown(sheet["suite_id"]),
        "systems": list(map(shown, sheet["models"])),
        "runs": list(map(shown, sheet["run_ids"])),
        "cases": list(map(row, grid.cases)),
        "results": list(results),
        "notes": list(map(shown, left_out(len(grid.cases), grid.total, "cases, the worst", lister)))
        + ["Lower is better."] * (sheet["direction"] == "lower")
        + ["It is not known which way is better."] * (sheet["direction"] == "unknown")
        + ["On this metric only a missing value counts as a failure."] * (not sheet["is_rate"]),
    }


def _result(sheet: Row, result: Result) -> tuple[str, int, bool]:
    """Return its text, its shade from 0 for the best, and whether an attempt failed."""
    if result.score is None:
        return "none", _SHADES, True
    text = figure(result.score)
    is_ranked = sheet["direction"] != "unknown" and result.standing is not None
    shade = round(_SHADES * (1 - (result.standing or 0))) if is_ranked else 0
    is_plain = "." in text and "e" not in text
    return text.rstrip("0").rstrip(".") if is_plain else text, shade, result.has_failed


def _texts(marts: Marts, sheets: list[Row], grids: list[Grid]) -> tuple[Markup, list[str]]:
    wanted = sorted(
        _Wanted(
            *(not result.has_failed, result.standing or 0, row, number, column),
            ItemKey(METRICS, sheet["suite_id"], model, sheet["run_ids"][column], case.case_id),
        )
        for number, (sheet, grid) in enumerate(zip(sheets, grids, strict=True))
        for row, case in enumerate(grid.cases)
        for column, model in enumerate(sheet["models"])
        if (result := case.results.get(model))
    )
    by_grid = defaultdict(list)
    for each in wanted[:MOST_TEXTS]:
        by_grid[each.grid].append(each.key)
    details = {n: details_of(marts, keys, sheets[n]["metric"]) for n, keys in by_grid.items()}
    attempts = [details[each.grid].get(each.key, [{}])[0] for each in wanted[:MOST_TEXTS]]
    if not any(attempt.get(name) for attempt in attempts for name in _TEXTS):
        return packed(None), ["These records have no inputs, outputs or reasons."]
    count = len(attempts)
    while len(pack := packed(_text_of(wanted[:count], attempts[:count]))) > MOST_TEXT_BYTES:
        count = int(0.95 * count * MOST_TEXT_BYTES / len(pack))
    what = "results with their text, worst first; search reads only those"
    return pack, left_out(count, len(wanted), what, command("cases", "--all"))


def _text_of(wanted: list[_Wanted], attempts: list[Detail]) -> Row:
    """Return each distinct text once, and for each grid and row what its cells say."""
    strings = Numbered()
    cells: dict[str, dict[int, list[Any]]] = defaultdict(dict)
    for each, attempt in zip(wanted, attempts, strict=True):
        texts = [strings[shown(attempt.get(name) or "", keep_lines=True)] for name in _TEXTS]
        counts = [attempt.get("attempt", 1), attempt.get("attempt_count", 1)]
        cells[f"{each.grid},{each.row}"][each.column] = [*counts, *texts]
    return {"strings": list(strings), "cells": cells}
