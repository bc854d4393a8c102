"""Score tables: rows of no other known shape that have an item and a value.

They are read by column: `finding` finds the header, `cells` reads the rest, `inference` or
`mapping` gives each column its role, `scores` makes the scores, `contract` checks them, and
`payloads` writes them out. `label_sheet` reads the sheets that `calibrate` draws.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from scorehouse.ingest.importers.interface import Importer, Item, Remark
from scorehouse.ingest.importers.map_file import Map
from scorehouse.ingest.importers.nested_rows import nested_rows
from scorehouse.ingest.importers.score_tables.cells import Cells, read_cells
from scorehouse.ingest.importers.score_tables.contract import checked
from scorehouse.ingest.importers.score_tables.finding import find_score_tables, with_own_headers
from scorehouse.ingest.importers.score_tables.inference import infer_layout
from scorehouse.ingest.importers.score_tables.label_sheet import key_column, read_label_sheet
from scorehouse.ingest.importers.score_tables.layout import Layout
from scorehouse.ingest.importers.score_tables.mapping import mapped_layout
from scorehouse.ingest.importers.score_tables.payloads import blocks_of
from scorehouse.ingest.importers.score_tables.scores import scores_of
from scorehouse.ingest.importers.score_tables.telling import doubts, how_it_was_read
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tables.table import Rows, Shape, Table, find_tables


def read_mapped(given: Map, shape: Shape, source: Source) -> Iterator[Item]:
    """Read the tables that have the map's columns, which `shape` knows."""
    tables = [with_own_headers(table) for table in find_tables(source, [shape])]

    def rows_of(table: Table) -> Rows:
        return nested_rows(table.rows(), given.rows, shape.columns)

    named = [path.lower() for path in given.fields.values()]
    cells = read_cells(source, tables, rows_of if given.rows else None, named)
    return _items(cells, partial(mapped_layout, given=given))


def _read(source: Source) -> Iterator[Item]:
    return _items(read_cells(source, find_score_tables(source)), infer_layout)


def _items(cells: Cells, layout_of: Callable[[Cells], Layout]) -> Iterator[Item]:
    keys = key_column(cells) if layout_of is infer_layout else None
    layout = None if keys or cells.frame.is_empty() else layout_of(cells)
    if keys:
        yield from read_label_sheet(cells, keys)
    elif layout and not cells.frame.is_empty():  # a map's filter may leave no row
        sound, rejections = checked(scores_of(cells, layout), cells)
        if not sound.is_empty():
            yield from map(Remark, how_it_was_read(sound, cells, layout))
            yield from map(Remark, doubts(sound, layout))
        if layout_of is infer_layout:
            yield Remark(layout.as_map(), is_map=True)
        yield from blocks_of(sound, layout)
        yield from rejections
    yield from cells.aside
    if cells.failure:
        raise cells.failure


IMPORTER = Importer("score-table", lambda source: bool(find_score_tables(source)), _read)
