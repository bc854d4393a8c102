"""Reads the sheets of an xlsx workbook. A sheet is read whole, so its size is checked first."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

import fastexcel
import polars as pl

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Rejected
from scorehouse.ingest.importers.source import BLOCK_BYTES, Source
from scorehouse.ingest.importers.tables.sheet import (
    MAX_UNPACKED_BYTES,
    Exact,
    NumberedCells,
    Sheet,
    TextColumn,
    plain_text,
    seekable,
    top_of,
    within_limit,
)
from scorehouse.records import limits

MAX_CELLS = 25_000_000
_MAX_PACKING = 100  # real sheets shrink about tenfold
_MAX_COLUMNS = 16_384
_BATCH_ROWS = 2048
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,99})(\d{1,99})["'][^<>]*(?<!/)>""")
_DAMAGE = (
    fastexcel.FastExcelError,
    zipfile.BadZipFile,
    zlib.error,
    *(EOFError, OSError, RuntimeError, ValueError),
)

_Faults = dict[tuple[int, int], str]  # by row and column


def workbook_sheets(source: Source) -> list[Sheet]:
    """Return the worksheets; none if the zip file is no workbook."""
    with _refusing_damage(source):
        with seekable(source) as stream, zipfile.ZipFile(stream) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return []
            _check_size(source, archive)
            stream.seek(0)
            book = fastexcel.read_excel(stream.read())
        sheets = []
        for name in book.sheet_names:
            texts, errors = _load(book, name, "string").to_arrow_with_errors()
            # An error such as #DIV/0! must not pass for an empty cell.
            faults = {e.position: _fault(e.detail) for e in (errors.errors if errors else ())}
            top = top_of(_rows(texts, faults, lambda: None))
            numbers = partial(_numbers, source, book, name)
            rows = partial(_rows, texts, faults, numbers)
            sheets.append(Sheet(top, rows, name, columns=partial(_columns, texts, faults, numbers)))
        return sheets


@contextmanager
def _refusing_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the reader's Rust code has no class that can be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        cause = str(error).partition("\n")[0]
        raise InputError(f"{source.path}: a damaged workbook or zip file ({cause})") from None


def _check_size(source: Source, archive: zipfile.ZipFile) -> None:
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    size = sum(part.file_size for part in parts)
    packed = sum(part.compress_size for part in parts)
    excess = None
    if size > max(limits.MAX_RECORD_BYTES, packed * _MAX_PACKING):
        excess = f"{limits.MAX_RECORD_BYTES >> 20} MiB for what unpacks over {_MAX_PACKING}-fold"
    elif size > MAX_UNPACKED_BYTES:
        excess = f"{MAX_UNPACKED_BYTES >> 30} GiB unpacked"
    else:
        for part in parts:
            with archive.open(part) as stream:
                if _extent(stream) > MAX_CELLS:
                    excess = f"{MAX_CELLS:,} cells in a sheet, from A1 to its furthest value"
    if excess:
        raise InputError(
            f"{source.path}: the workbook is over the limit of {excess}; save it as CSV"
        )


def _extent(stream: IO[bytes]) -> int:
    width = height = 0
    rest = b""
    while chunk := stream.read(BLOCK_BYTES):
        if cells := _FILLED_CELL.findall(rest + chunk):
            columns, rows = zip(*cells, strict=True)
            width = max(width, *map(_column_number, set(columns)))
            height = max(height, *map(int, set(rows)))
        rest = chunk[-256:]
    if width > _MAX_COLUMNS:  # the reader's time grows with the square of the width
        raise ValueError("a cell lies beyond the last column that a sheet can have")
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _load(book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType) -> fastexcel.ExcelSheet:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _fault(detail: str) -> str:
    code = re.search(r"Error\((\w+)\)", detail)
    return "#N/A" if code and code[1] == "NA" else f"#{code[1].upper() if code else 'ERROR'}!"


def _numbers(source: Source, book: fastexcel.ExcelReader, name: str) -> Any:
    """Numbers convert to booleans and text does not, which tells the number 1.234 from the text."""
    with _refusing_damage(source):
        return _load(book, name, "boolean").to_arrow()


def _columns(
    texts: Any, faults: _Faults, read_numbers: Callable[[], Any], after_line: int
) -> list[TextColumn] | None:
    frame = pl.DataFrame(texts).cast(pl.String)
    columns, sizes = frame.get_columns(), pl.sum_horizontal(pl.all().str.len_chars())
    if frame.select(sizes.max()).item() > limits.MAX_RECORD_BYTES:
        return None
    codes: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, index), code in faults.items():
        codes[index][row] = code
    for index, own in codes.items():
        columns[index].scatter(list(own), list(own.values()))
    return [
        (column[after_line:].to_arrow(), numbers[after_line:].null_count < len(column) - after_line)
        for column, numbers in zip(columns, read_numbers().columns, strict=True)
    ]


def _rows(
    texts: Any, faults: _Faults, read_numbers: Callable[[], Any]
) -> Iterator[NumberedCells | Rejected]:
    numbers = read_numbers()
    for start in range(0, texts.num_rows, _BATCH_ROWS):
        columns = []
        for index, column in enumerate(texts.slice(start, _BATCH_ROWS).columns):
            cells = [
                faults.get((row, index), "") if text is None else plain_text(text)
                for row, text in enumerate(column.to_pylist(), start)
            ]
            if numbers is not None:
                typed = numbers.column(index).slice(start, _BATCH_ROWS).is_valid().to_pylist()
                cells = [Exact(c) if t else c for c, t in zip(cells, typed, strict=True)]
            columns.append(cells)
        for line, row in enumerate(zip(*columns, strict=True), start + 1):
            yield within_limit(line, list(row))
