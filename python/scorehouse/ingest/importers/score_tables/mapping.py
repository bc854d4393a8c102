"""Takes a score table's layout from a map file, in place of the one that would be inferred."""

from __future__ import annotations

import polars as pl

from scorehouse.ingest.importers.map_file import METRIC, SETTING, TAG, Map
from scorehouse.ingest.importers.map_paths import inside, is_among, remarks_on_map, routes
from scorehouse.ingest.importers.score_tables.cells import Cells
from scorehouse.ingest.importers.score_tables.layout import Layout, cluster_column, completed
from scorehouse.ingest.importers.tables.columns import key_of
from scorehouse.ingest.importers.tables.sheet import Exact
from scorehouse.policy.columns import SECONDS

_CONSTANT = "[constants] "
_EMPTY = ("", "nan")


def mapped_layout(cells: Cells, given: Map) -> Layout:
    """Return the layout. The cells lose the rows that are filtered out, and gain columns."""
    count = cells.frame.height
    if given.rows:  # the enclosing records' columns are empty in these rows
        cells.frame = cells.frame.select(each for each in cells.frame if each.null_count() < count)
    for path, wanted in given.filter.items():
        column = _at(cells, path).fill_null("")
        cells.keep(column.is_in([cell for cell in column.unique() if is_among(cell, wanted)]))
    found = {name: _at(cells, path) for name, path in given.fields.items()}
    unfilled = {
        n: given.fields[n] for n, each in found.items() if 0 < each.null_count() == len(each)
    }
    cells.aside += remarks_on_map(count - cells.frame.height, unfilled)
    for name, cell in given.constants.items():
        text = pl.repeat(str(cell) or None, cells.frame.height, dtype=pl.String, eager=True)
        found[name] = text.alias(_CONSTANT + name)
        if isinstance(cell, Exact):
            cells.exact.add(_CONSTANT + name)
    cells.frame = cells.frame.with_columns(*{each.name: each for each in found.values()}.values())

    layout = Layout(is_in_seconds=SECONDS in found)
    sections = {METRIC: layout.metrics, SETTING: layout.settings, TAG: layout.named_tags}
    for name, column in found.items():
        if mark := next(filter(name.startswith, sections), None):
            sections[mark][name.removeprefix(mark)] = column.name
        else:
            layout.fields["latency_ms" if name == SECONDS else name] = column.name
    if "cluster" not in found and (cluster := cluster_column(cells, layout.named_tags)):
        layout.fields["cluster"] = cluster
    return completed(layout, cells)


def _at(cells: Cells, path: str) -> pl.Series:
    """Return the column of that name, or one made of what the path finds in others' JSON."""
    parts = []
    for column, steps in routes(path):
        alike = [name for name in cells.frame.columns if key_of(name) == key_of(column)]
        for name in [column] if column in alike else alike:
            part = cells.frame[name]
            if steps:
                read = {cell: inside(cell, steps) for cell in part.drop_nulls().unique()}
                if Exact in set(map(type, read.values())):
                    cells.exact.add(path)
                texts = {cell: str(each) for cell, each in read.items() if each not in _EMPTY}
                part = part.replace_strict(texts, default=None, return_dtype=pl.String).alias(path)
            parts.append(part)
    absent = pl.repeat(None, cells.frame.height, dtype=pl.String, eager=True).alias(path)
    return pl.select(pl.coalesce(*parts, absent)).to_series()
