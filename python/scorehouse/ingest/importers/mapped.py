"""Reads any table or JSON records through a map file, as rows of one of our own shapes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial

from scorehouse.ingest.importers import score_tables
from scorehouse.ingest.importers.interface import Importer, Item
from scorehouse.ingest.importers.map_file import METRIC, SETTING, TAG, Map
from scorehouse.ingest.importers.map_paths import inside, is_among, remarks_on_map, routes
from scorehouse.ingest.importers.nested_rows import nested_rows
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tables.columns import Row, json_in, key_of, unknown_name
from scorehouse.ingest.importers.tables.numbers import NOTHING, Numbers
from scorehouse.ingest.importers.tables.sheet import Exact, cell_of
from scorehouse.ingest.importers.tables.table import (
    Reading,
    Rows,
    Shape,
    find_tables,
    read_tables,
    rejected,
)
from scorehouse.records import values
from scorehouse.records.case import FAIL, PASS
from scorehouse.records.model import CASE, COUNCIL, HUMAN, SCORE, RecordError

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{1,15})?", re.ASCII)


def mapped_shape(layout: Map) -> Shape:
    paths = [*layout.fields.values(), *layout.filter]
    # Each column is named as the map spells it.
    columns = {key_of(column): column for path in paths for column, _ in routes(path)}
    numeric = layout.fields.keys() & layout.numeric
    # JSON leaves optional fields out, so only the rest tell whether a file suits the map.
    needed = {*layout.scaled, *(name for group in layout.shape.required for name in group)}
    if "case_id" in layout.fields:
        needed.discard("input")
    if any(name == "value" or name.startswith(METRIC) for name in layout.fields):
        needed.discard(HUMAN)
    essential = [path for name, path in layout.fields.items() if name in needed]
    required = [
        [columns[key_of(column)] for column, _ in routes(path)]
        for path in dict.fromkeys([*essential, *layout.filter] or paths)
    ]
    if wide := [path for name, path in layout.fields.items() if name.startswith(METRIC)]:
        required.append([columns[key_of(column)] for path in wide for column, _ in routes(path)])
    return Shape(
        "mapped",
        columns,
        required,
        [columns[key_of(layout.fields[name])] for name in numeric],
        partial(_read, layout, columns),
        takes_json=lambda sample: True,
    )


def mapped_importer(layout: Map, shape: Shape) -> Importer:
    def recognises(source: Source) -> bool:
        return next(find_tables(source, [shape]), None) is not None

    if layout.kind == SCORE:
        return Importer(shape.name, recognises, partial(score_tables.read_mapped, layout, shape))
    return Importer(shape.name, recognises, partial(read_tables, shapes=[shape]))


def _cell(row: Row, columns: dict[str, str], path: str) -> str:
    for column, steps in routes(path):
        if cell := row.get(columns[key_of(column)]):
            return inside(cell, steps)
    return ""


def _read(layout: Map, columns: dict[str, str], rows: Rows, reading: Reading) -> Iterator[Item]:
    if layout.rows:
        rows = nested_rows(rows, layout.rows, columns)
    return layout.shape.read(_mapped_rows(layout, columns, rows, reading.numbers), reading)


def _mapped_rows(layout: Map, columns: dict[str, str], rows: Rows, numbers: Numbers) -> Rows:
    left_out = 0
    unfilled = None
    used = {columns[key_of(path)] for path in layout.fields.values()}
    for item in rows:
        if not isinstance(item, tuple):
            yield item
            continue
        line, row = item
        if not all(is_among(_cell(row, columns, p), ok) for p, ok in layout.filter.items()):
            left_out += 1
            continue
        cells = {name: _cell(row, columns, path) for name, path in layout.fields.items()}
        mapped = {
            name: cell if name in layout.numeric else str(cell)
            for name, cell in (cells | layout.constants).items()
            if cell
        }
        unfilled = (cells.keys() if unfilled is None else unfilled) - mapped.keys()
        mapped |= {_kept_as(name, layout): cell for name, cell in row.items() if name not in used}
        _gather(mapped, TAG, "tags")
        _gather(mapped, SETTING, "variant")
        try:
            _rescale(mapped, layout, numbers)
        except RecordError as error:
            yield rejected(line, str(error), row)
        else:
            yield line, mapped
    yield from remarks_on_map(left_out, {name: layout.fields[name] for name in unfilled or ()})


def _typed(cell: str) -> object:
    """A setting is the same whether its file spells it 0 or 0.0."""
    return json.loads(cell) if _NUMBER.fullmatch(cell) else json_in(cell)


def _gather(row: Row, mark: str, name: str) -> None:
    """Put the cells of one section into one cell, as JSON."""
    cells = {key.removeprefix(mark): row.pop(key) for key in list(row) if key.startswith(mark)}
    if cells:
        stated = json_in(row.get(name, ""))
        read = _typed if mark == SETTING else str
        row[name] = cell_of(
            (stated if isinstance(stated, dict) else {})
            | {key: read(cell) for key, cell in cells.items()}
        )


def _kept_as(column: str, layout: Map) -> str:
    """Name an unmapped column so that it cannot pass for a field, or for a rubric's dimension."""
    name = unknown_name(column)
    is_ours = layout.kind == COUNCIL or name == SCORE or key_of(name) in layout.shape.columns
    return f"column_{name}" if is_ours else name


def _rescale(row: Row, layout: Map, numbers: Numbers) -> None:
    if layout.scale is None:
        return
    worst, best = layout.scale
    for name in sorted(row.keys() & layout.scaled):
        cell = row.pop(name)
        if layout.kind == CASE and cell.lower() in NOTHING:
            continue
        score = _score(cell, name, layout.scale, numbers)
        share = (score - worst) / (best - worst)
        if layout.kind != CASE:
            span = values.TOP_SCORE - values.LOWEST_SCORE
            row[name] = _cell_for(values.LOWEST_SCORE + span * share)
        elif name == SCORE:
            row["credit"] = _cell_for(share)
            if (threshold := layout.pass_threshold) is not None:
                passes = score >= threshold if best > worst else score <= threshold
                row["classification"] = PASS if passes else FAIL


def _score(cell: str, name: str, scale: tuple[Decimal, Decimal], numbers: Numbers) -> Decimal:
    low, high = sorted(scale)
    is_small = max(-low, high) < 1000
    if cell.endswith("%") and low == 0 and high in (1, 100):
        percent = numbers.decimal(cell[:-1], name, is_small)
        score = None if percent is None else percent * high / 100
    elif cell.lower() in ("true", "false") and low == 0 and high == 1:
        score = Decimal(cell.lower() == "true")
    else:
        score = numbers.decimal(cell, name, is_small)
    if score is None or not low <= score <= high:
        raise RecordError(
            f"the {name} {values.shown(cell)} is not on the map's scale of {low} to {high}"
        )
    return score


def _cell_for(number: Decimal) -> Exact:
    return Exact(abs(values.rounded(number, values.SCORE_PLACES)))
