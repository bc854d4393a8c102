"""Finds a table's header, and hands its rows to the shape that the header shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Imported, Item, Rejected, Remark
from scorehouse.ingest.importers.json_records import (
    encoding_remarks,
    read_objects,
    still_being_written,
)
from scorehouse.ingest.importers.native import is_native
from scorehouse.ingest.importers.source import PARQUET_MAGIC, ZIP_MAGIC, Source
from scorehouse.ingest.importers.tables.columns import Row, key_of, unknown_name
from scorehouse.ingest.importers.tables.delimited import delimited_sheets
from scorehouse.ingest.importers.tables.numbers import Numbers
from scorehouse.ingest.importers.tables.sheet import Exact, Sheet, Unended, cell_of
from scorehouse.records.model import RecordError
from scorehouse.records.values import free_text, shown

Rows = Iterator[tuple[int, Row] | Rejected | Remark]


@dataclass(frozen=True)
class Reading:
    """What a shape needs beside the rows."""

    source: Source
    numbers: Numbers


@dataclass(frozen=True, eq=False)
class Shape:
    """One meaning of a row."""

    name: str
    columns: Mapping[str, str]  # known columns, by `key_of` each spelling
    required: Sequence[Sequence[str]]  # one column of each group must be there
    numeric: Collection[str] = ()
    # A score table has none: it is read as columns.
    read: Callable[[Rows, Reading], Iterator[Item]] = field(default=lambda rows, reading: iter(()))
    takes_json: Callable[[dict[str, Any]], bool] = field(default=lambda sample: False)

    def name_of(self, heading: str) -> str:
        return self.columns.get(key_of(heading)) or unknown_name(heading)

    def missing(self, headings: Collection[str]) -> list[str]:
        names = set(map(self.name_of, headings))
        return [group[0] for group in self.required if names.isdisjoint(group)]


@dataclass(frozen=True)
class Table:
    source: Source
    shape: Shape
    sheet: Sheet | None  # None for JSON, whose records name their own fields
    header_line: int = 0
    header: Sequence[str] = ()

    def rows(self) -> Rows:
        return self._json_rows() if self.sheet is None else self._sheet_rows(self.sheet)

    @property
    def headings(self) -> set[str]:
        """What a row that repeats the header may start with."""
        return {text.lower() for text in (*self.header, *self.shape.columns.values())}

    def on_its_sheet(self, item: Rejected) -> Rejected:
        return replace(item, reason=f"sheet {shown(self.sheet and self.sheet.name)}: {item.reason}")

    def numeric_cells(self) -> Iterator[str]:
        with suppress(InputError):  # reading the rows themselves reports it, in its place
            for item in self.rows():
                if isinstance(item, tuple):
                    yield from filter(None, map(item[1].get, self.shape.numeric))

    def _json_rows(self) -> Rows:
        for item in read_objects(self.source):
            if isinstance(item, Imported):
                cells = map(cell_of, item.fields.values())
                named = zip(self.names(list(item.fields), strict=False), cells, strict=True)
                yield item.line, {name: cell for name, cell in named if cell}
            else:
                yield item

    def names(self, header: Sequence[str], strict: bool = True) -> list[str]:
        """Name each column. Of two spellings of a known one, its own name is the one used."""
        names = [self.shape.name_of(heading) for heading in header]
        if len(set(names)) == len(names) and all(names):
            return names
        for name, times in Counter(names).items():
            places = [place for place, each in enumerate(names) if each == name]
            own = [place for place in places if key_of(header[place]) == key_of(name)] or places
            if strict and len(own) > 1 and name in self.shape.columns.values():
                raise InputError(f"{self.source.path}: the header has {name} {times} times")
            for place in places:
                if not name or place != own[0]:
                    names[place] = f"{unknown_name(header[place]) or 'column'}_{place + 1}"
        return names

    def _sheet_rows(self, sheet: Sheet) -> Rows:
        names, headings = self.names(self.header), self.headings
        is_ragged = False
        for item in sheet.rows():
            if isinstance(item, Rejected):
                if item.line > self.header_line:
                    yield item
                continue
            line, cells = item
            if line <= self.header_line or not any(cells):
                continue
            # Joined files repeat the header, and not always in the same order.
            if cells[0].lower() in headings and not self.shape.missing(cells):
                names = self.names(cells)
                continue
            if len(cells) < len(names):
                if isinstance(cells, Unended) and not is_ragged:
                    yield still_being_written(line)
                    continue
                is_ragged = True
            elif len(cells) > len(names) and any(cells[len(names) :]):
                reason = (
                    f"the row has {len(cells)} cells and the header {len(names)}; "
                    f"a cell that holds {shown(sheet.delimiter)} needs quotes"
                )
                yield Rejected(line, reason, (sheet.delimiter or ",").join(cells))
                continue
            yield line, dict(compress(zip(names, cells, strict=False), cells))


def sheets_of(source: Source) -> list[Sheet]:
    if "sheets" not in source.memo:
        # These two import heavy libraries.
        if source.start.startswith(PARQUET_MAGIC):
            from scorehouse.ingest.importers.tables.parquet import parquet_sheets as read
        elif source.start.startswith(ZIP_MAGIC):
            from scorehouse.ingest.importers.tables.workbook import workbook_sheets as read
        else:
            read = delimited_sheets
        source.memo["sheets"] = read(source)
    sheets: list[Sheet] = source.memo["sheets"]
    return sheets


def find_tables(source: Source, shapes: Sequence[Shape]) -> Iterator[Table]:
    """Yield the file's table, or one for each sheet that has a header of one of these shapes."""
    if source.samples:
        for shape in shapes:
            if any(shape.takes_json(each) and not shape.missing(each) for each in source.samples):
                yield Table(source, shape, None)
                return
        if source.head.lstrip().startswith(b"[") or any(map(is_native, source.samples)):
            return
    for sheet in sheets_of(source):
        headed = (
            Table(source, shape, sheet, line, cells)
            for line, cells in sheet.top
            for shape in shapes
            if not shape.missing(cells)
        )
        if table := next(headed, None):
            yield table
            if sheet.delimiter:
                return


def read_tables(source: Source, shapes: Sequence[Shape]) -> Iterator[Item]:
    tables = list(find_tables(source, shapes))
    remarks: set[Remark] = set()
    for table in tables:
        sheet = table.sheet
        is_typed = sheet is None or sheet.delimiter is None
        numbers = Numbers(
            source.options.decimal_mark, sheet.delimiter if sheet else None, table.numeric_cells
        )
        for item in table.shape.read(table.rows(), Reading(source, numbers)):
            if isinstance(item, Imported):
                yield replace(item, fields=_as_json(item.fields)) if is_typed else item
            elif isinstance(item, Rejected) and sheet and len(tables) > 1:
                yield table.on_its_sheet(item)
            elif not isinstance(item, Remark):
                yield item
            elif item not in remarks:
                remarks.add(item)
                yield item
    yield from remarks_on_file(source, tables)


def remarks_on_file(source: Source, tables: Sequence[Table]) -> Iterator[Remark]:
    if tables and tables[0].sheet:
        yield from encoding_remarks(source)
        read = {table.sheet.name for table in tables if table.sheet}
        if unread := [
            each.name for each in sheets_of(source) if each.top and each.name not in read
        ]:
            yield Remark(f"sheets with no known header were not read: {shown(unread, 200)}")


def _as_json(value: Any) -> Any:
    """Return the value with plain text for each Exact, which JSON encoders do not take."""
    if isinstance(value, dict):
        return {key: item if type(item) is str else _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    return str(value) if isinstance(value, Exact) else value


def record_per_row(
    convert: Callable[[Row, Numbers], dict[str, Any]],
) -> Callable[[Rows, Reading], Iterator[Item]]:
    def read(rows: Rows, reading: Reading) -> Iterator[Item]:
        for item in rows:
            if not isinstance(item, tuple):
                yield item
                continue
            line, row = item
            try:
                yield Imported(line, convert(row, reading.numbers))
            except RecordError as error:
                yield rejected(line, str(error), row)

    return read


def rejected(line: int, reason: str, row: object, record_id: str | None = None) -> Rejected:
    return Rejected(line, reason, free_text(row), None if record_id is None else str(record_id))
