"""Reads a table whole, as columns of trimmed text in which an empty cell is null."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain

import polars as pl

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Rejected, Remark
from scorehouse.ingest.importers.score_tables.regular import (
    Columns,
    column_names,
    members_of,
    regular_columns,
)
from scorehouse.ingest.importers.score_tables.roles import CONTAINERS
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tables.columns import json_in
from scorehouse.ingest.importers.tables.json_cells import objects_in
from scorehouse.ingest.importers.tables.sheet import Exact
from scorehouse.ingest.importers.tables.table import Rows, Table, remarks_on_file
from scorehouse.records.values import shown

SHEET = "sheet"
# What `str.strip` takes off. None lies beyond the ideographic space.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))


@dataclass
class Cells:
    source: Source
    frame: pl.DataFrame = field(default_factory=pl.DataFrame)
    lines: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.Int64))
    sheets: pl.Series | None = None  # each row's, where a workbook has several
    delimiter: str | None = None
    exact: set[str] = field(default_factory=set)  # the columns that store numbers as numbers
    aside: list[Rejected | Remark] = field(default_factory=list)
    failure: InputError | None = None  # why the rest of the file cannot be read

    def keep(self, is_kept: pl.Series) -> None:
        self.frame, self.lines = self.frame.filter(is_kept), self.lines.filter(is_kept)
        self.sheets = None if self.sheets is None else self.sheets.filter(is_kept)


def read_cells(
    source: Source,
    tables: Sequence[Table],
    rows_of: Callable[[Table], Rows] | None = None,
    whole: Collection[str] = (),
) -> Cells:
    """`rows_of` finds rows in lists inside a table's own. `whole` objects are not split."""
    cells, frames, lines = Cells(source), [], []
    for table in tables:
        cells.delimiter = table.sheet.delimiter if table.sheet else None
        read = None if rows_of else regular_columns(table)
        read = read or _by_row(table, (rows_of or Table.rows)(table), cells, len(tables) > 1)
        frame = _in_order(_trimmed(read.frame), table)
        is_filled = frame.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        frames.append(_without_nan(frame.filter(is_filled), read.exact))
        lines.append(read.lines.cast(pl.Int64).filter(is_filled))
        cells.exact |= read.exact
        cells.aside += read.remarks
    cells.aside += remarks_on_file(source, tables)
    if filled := [frame for frame in frames if frame.height]:
        cells.lines = pl.concat(lines)
        cells.frame = _expanded(pl.concat(filled, how="diagonal"), cells, whole)
    if len(filled) > 1:
        names = [table.sheet and table.sheet.name for table in tables]
        repeats = zip(names, lines, strict=True)
        cells.sheets = pl.concat(
            [pl.Series([n] * len(each), dtype=pl.String) for n, each in repeats]
        )
    return cells


def _by_row(table: Table, items: Rows, cells: Cells, names_sheet: bool) -> Columns:
    rows, lines = [], []
    try:
        for item in items:
            if isinstance(item, tuple):
                lines.append(item[0])
                rows.append(item[1])
            elif names_sheet and isinstance(item, Rejected):
                cells.aside.append(table.on_its_sheet(item))
            else:
                cells.aside.append(item)
    except InputError as error:
        cells.failure = error
    keys = list(dict.fromkeys(chain(table.names(table.header, strict=False), *rows)))
    names = zip(keys, column_names(keys, cells.source), strict=True)
    columns = {name: [row.get(key) for row in rows] for key, name in names}
    exact = {name for name, column in columns.items() if Exact in set(map(type, column))}
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    return Columns(frame, pl.Series(lines, dtype=pl.Int64), exact)


def _in_order(frame: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Return the header's columns, then those that only later rows fill."""
    header = column_names(table.names(table.header, strict=False), table.source)
    filled = {column.name for column in frame if column.null_count() < len(column)}
    absent = dict.fromkeys({*header} - {*frame.columns}, pl.lit(None, pl.String))
    return frame.with_columns(**absent).select(*dict.fromkeys([*header, *sorted(filled)]))


def _trimmed(frame: pl.DataFrame) -> pl.DataFrame:
    """Do what `plain_text` does to a cell, and end each line inside one alike."""
    text = pl.all().str.strip_chars(_SPACES).str.normalize("NFC")
    return frame.select(text.str.replace_many({"\xa0": " ", "\r\n": "\n"}).replace("", None))


def _without_nan(frame: pl.DataFrame, exact: set[str]) -> pl.DataFrame:
    return frame.with_columns(frame[name].replace("nan", None) for name in exact)


def _expanded(frame: pl.DataFrame, cells: Cells, whole: Collection[str]) -> pl.DataFrame:
    """Give each member of `scores`, `tags` and the like a column, as Parquet's structs have."""
    for name in frame.columns:
        if name.lower() not in CONTAINERS or name.lower() in ("variant", *whole):
            continue
        texts = frame[name].fill_null("{}")
        if frame[name].null_count() == len(texts) or not texts.str.starts_with("{").all():
            continue
        objects = objects_in(texts.cast(pl.Binary).to_list()) or list(map(json_in, texts))
        if set(map(type, objects)) != {dict}:
            continue
        keys = list(dict.fromkeys(chain.from_iterable(objects)))
        names = column_names([f"{name}.{key}" for key in keys], cells.source)
        if twice := [member for member in names if member in frame.columns]:
            raise InputError(f"{cells.source.path}: it has {shown(twice[0])} twice")
        members, exact = members_of(objects, dict(zip(keys, names, strict=True)))
        cells.exact |= exact
        frame = frame.drop(name).with_columns(*_without_nan(_trimmed(members), exact))
    return frame
