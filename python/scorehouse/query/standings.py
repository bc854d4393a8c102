"""Lays a leaderboard out: the mart's rows for programs, and tables and verdicts for people."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from scorehouse.query.corrected import (
    CORRECTED_KEY,
    corrected_cell,
    corrected_cells,
    has_correction,
    on_corrected_leader,
    with_corrections,
)
from scorehouse.query.directions import how_to_settle
from scorehouse.query.figures import (
    Figure,
    dollars,
    figure,
    interval_text,
    milliseconds,
    places_for,
    rank_range,
)
from scorehouse.query.groups import Group, Row, read_groups, why_apart
from scorehouse.query.leaderboard import (
    ALL,
    ALL_TIME,
    BOARDS,
    DEFAULT_WINDOW,
    METRICS,
    Choice,
    in_words,
    metric_categories,
    why_empty,
)
from scorehouse.store.marts import Marts, Rows

_MOST_METRICS_ABREAST = 6
_FURTHER_COLUMNS = {
    "council": ("total_wins", "confidence"),
    "rubric": ("calibrated_score",),
    "suites": ("error_count",),
    "judge": ("grade",),
    METRICS: (),
}
WHICH_WAY = {"higher": "", "lower": " (lower is better)", "unknown": " (direction unknown)"}
GRID_KEY = (
    "Each mean is followed by the ranks that the data cannot rule out or, where the direction is "
    "unknown, by its 95% interval."
)


class Block(NamedTuple):
    """A comparison group, or a suite's metrics."""

    title: str
    tables: list[list[Row]]
    verdicts: list[str]


@dataclass(frozen=True)
class Standings:
    window: str
    rows: Rows
    blocks: list[Block]
    notes: list[str]  # when there are no rows, why not


def read_standings(marts: Marts, choice: Choice, may_widen: bool = False) -> Standings:
    """With `may_widen`, a window that is empty gives way to all time."""
    rows = marts.rows(choice.query(marts))
    if not rows.values and may_widen and choice.window != ALL_TIME:
        widest = read_standings(marts, choice._replace(window=ALL_TIME))
        if widest.rows.values:
            return widest
    if not rows.values:
        return Standings(choice.window, rows, [], why_empty(marts, choice))
    lay_out = _metric_blocks if choice.board == METRICS else _group_blocks
    blocks, notes = lay_out(marts, choice, rows.dicts())
    return Standings(choice.window, rows, blocks, notes)


def why_no_interval(rows: list[Row]) -> list[str]:
    reasons = {row["interval_note"] for row in rows if row["ci_low"] is None}
    return [f"No interval: {reason}." for reason in sorted(reasons)]


def _group_blocks(marts: Marts, choice: Choice, rows: list[Row]) -> tuple[list[Block], list[str]]:
    board, category = choice.board, choice.category
    groups = read_groups(marts, board, choice.window, [category])[category]
    own = {row["model"]: row for row in rows}
    blocks = [Block(each.title, [_table(board, each, own)], [each.verdict]) for each in groups]
    notes = why_apart(board, groups)
    if board == "suites" and category == ALL:
        if notes:
            notes.append("--category SUITE ranks all that ran one suite.")
        elif partial := [row["model"] for row in rows if not row["is_complete"]]:
            notes.append(f"These lack a suite that another ran: {in_words(partial)}.")
        if marts.column("select 1 from marts.metric_definitions where not is_rate limit 1"):
            notes.append(
                "Only rates stand here. `scorehouse leaderboard metrics` has every metric."
            )
    return blocks, notes + why_no_interval(rows)


def _table(board: str, group: Group, own: dict[str, Row]) -> list[Row]:
    """`own` has each model's row of the board's own mart."""
    names, places = BOARDS[board], places_for(group.rows)
    return [
        {
            "rank": row["group_rank"],
            "model": row["model"],
            names.score: figure(row["score"], places) or Figure("none"),
            "95% interval": interval_text(row["ci_low"], row["ci_high"], places),
            "rank range": rank_range(row),
            **corrected_cells(row, places),
            names.item_count: row["item_count"],
            **{column: own[row["model"]][column] for column in _FURTHER_COLUMNS[board]},
            "mean cost": dollars(row["mean_cost_usd"]),
            "median latency": milliseconds(row["p50_latency_ms"]),
            "note": row["caveat"],
        }
        for row in group.rows
    ]


def _metric_blocks(marts: Marts, choice: Choice, rows: list[Row]) -> tuple[list[Block], list[str]]:
    shown = {(row["suite_id"], row["metric"]) for row in rows}
    categories = metric_categories(marts)
    groups = read_groups(marts, METRICS, choice.window, [categories[key] for key in shown])
    with_corrections([row for each in groups.values() for row in each[0].rows], rows, categories)
    is_grid = choice.metric is None and choice.category in (ALL, rows[0]["suite_id"])
    blocks, unsettled = [], []
    for suite, keys in groupby(sorted(shown), key=lambda key: key[0]):
        # All that have a metric ran its suite, so they are one group.
        metrics = {metric: groups[categories[suite, metric]][0] for _, metric in keys}
        unsettled += [
            (suite, name)
            for name, each in metrics.items()
            if each.rows[0]["direction"] == "unknown"
        ]
        if is_grid:
            blocks.append(_grid(suite, metrics))
        else:
            blocks += [
                Block(f"Suite {suite}: {_heading(name, g)}", [_table(METRICS, g, {})], _said(g))
                for name, g in metrics.items()
            ]
    notes = (
        [GRID_KEY, "--metric NAME shows one metric in full."] if is_grid else why_no_interval(rows)
    )
    if any(map(has_correction, rows)):
        notes.append(CORRECTED_KEY)
    if any(row["missing_count"] for row in rows):
        notes.append("A missing value is left out of the mean.")
    everything = choice._replace(window=ALL_TIME).query(marts)
    ever = marts.rows(f"select suite_id, metric from ({everything})").values
    older = {(suite, metric) for suite, metric in ever} - shown
    if older and choice.window == DEFAULT_WINDOW:
        names = in_words(sorted(categories[suite, metric] for suite, metric in older))
        notes.append(f"Older or untimed, and shown by --window all: {names}.")
    return blocks, notes + list(dict.fromkeys(how_to_settle(marts, *key) for key in unsettled))


def _said(group: Group) -> list[str]:
    whose = (
        "Going by the grader: " if any(map(has_correction, group.rows)) and group.rows[1:] else ""
    )
    return [whose + group.verdict, *on_corrected_leader(group.rows)]


def _heading(metric: str, group: Group) -> str:
    return metric + WHICH_WAY[group.rows[0]["direction"]]


def _grid(suite: str, metrics: dict[str, Group]) -> Block:
    """Set systems against metrics. They go by name, since no one metric orders them."""
    held: dict[str, dict[str, Row]] = {}
    for metric, group in metrics.items():
        for row in group.rows:
            held.setdefault(row["model"], {})[metric] = row
    places = {metric: places_for(group.rows) for metric, group in metrics.items()}
    names = list(metrics)
    column_count = sum(1 + any(map(has_correction, group.rows)) for group in metrics.values())
    width = math.ceil(len(names) / math.ceil(column_count / _MOST_METRICS_ABREAST))
    tables = []
    for abreast in (names[start : start + width] for start in range(0, len(names), width)):
        table = []
        for model in sorted(held):
            own = {name: held[model][name] for name in abreast if name in held[model]}
            # The space keeps a metric called `model` or `note` apart from those columns.
            cells = {}
            for name in abreast:
                cells[f"{_heading(name, metrics[name])} "] = _cell(own.get(name), places[name])
                cells[f"{name}, corrected  "] = corrected_cell(own.get(name, {}), places[name])
            table += [{"model": model, **cells, **_about(own)}] if own else []
        tables.append(table)
    verdicts = [f"{name}: {each}" for name, g in metrics.items() if g.rows[1:] for each in _said(g)]
    return Block(f"Suite {suite}", tables, verdicts)


def _cell(row: Row | None, places: int) -> str:
    if row is None or row["score"] is None:
        return "" if row is None else "none"
    doubt = rank_range(row) or interval_text(row["ci_low"], row["ci_high"], places)
    return f"{figure(row['score'], places)} ({'no interval' if doubt == 'none' else doubt})"


def _about(own: dict[str, Row]) -> Row:
    """Describe a system's runs of several metrics, which mostly are one run."""

    def spanning(column: str, written: Callable[[Any], str]) -> Figure:
        values = sorted(row[column] for row in own.values() if row[column] is not None)
        return Figure(" to ".join(dict.fromkeys(map(written, values[:1] + values[-1:]))))

    caveats: dict[str, list[str]] = {}
    for metric, row in own.items():
        for caveat in filter(None, row["caveat"].split("; ")):
            caveats.setdefault(caveat, []).append(metric)
    return {
        "items": spanning("item_count", str),
        "mean cost": spanning("mean_cost_usd", dollars),
        "median latency": spanning("p50_latency_ms", milliseconds),
        "note": "; ".join(
            caveat if len(names) == len(own) else f"{in_words(names)}: {caveat}"
            for caveat, names in caveats.items()
        ),
    }
