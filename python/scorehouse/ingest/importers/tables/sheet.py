"""A grid of cells, whatever kind of file it is in. Every cell is trimmed text."""

from __future__ import annotations

import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import IO, Any

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Rejected
from scorehouse.ingest.importers.lines import too_large
from scorehouse.ingest.importers.source import Source
from scorehouse.records import limits
from scorehouse.records.values import free_text

MAX_UNPACKED_BYTES = 1024**3
_TOP_ROWS = 50

NumberedCells = tuple[int, list[str]]
TextColumn = tuple[Any, bool]  # an Arrow column of text, and whether it stores any number as one


class Exact(str):
    """A cell that its file stores as a number, so that its point is surely a decimal point."""

    __slots__ = ()


class Unended(list[str]):
    """The cells of a last line that has no line ending, in a file that may grow."""


@dataclass(frozen=True)
class Sheet:
    top: list[NumberedCells]  # the first rows that are not empty, where the header is sought
    rows: Callable[[], Iterator[NumberedCells | Rejected]]
    name: str | None = None
    delimiter: str | None = None
    # The rows after a line, as columns; None where they must be read one by one.
    columns: Callable[[int], list[TextColumn] | None] = lambda line: None


def top_of(rows: Iterable[NumberedCells | Rejected]) -> list[NumberedCells]:
    return list(islice((row for row in rows if isinstance(row, tuple) and any(row[1])), _TOP_ROWS))


def plain_text(text: str) -> str:
    """Trim, compose accents and replace no-break spaces: names that look alike must be alike."""
    if text.isascii():
        return text.strip()
    return unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ")


def exact(number: str) -> Exact:
    """Return a stored number's digits: 7.0 is 7, and 1e+12 is written out."""
    return Exact(f"{Decimal(number):f}" if "e+" in number else number.removesuffix(".0"))


def cell_of(value: object) -> str:
    """Return a JSON value as a cell. Lists and objects become their JSON."""
    if isinstance(value, str):
        return plain_text(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return exact(repr(value))
    return free_text(value) or ""


def within_limit(line: int, cells: list[str]) -> NumberedCells | Rejected:
    if sum(map(len, cells)) <= limits.MAX_RECORD_BYTES:
        return line, cells
    return too_large(line, ",".join(cell[:100] for cell in cells).encode())


@contextmanager
def seekable(source: Source) -> Iterator[IO[bytes]]:
    """Open a Parquet file or a workbook, through a temporary file if it is gzipped."""
    if not source.is_gzip:
        with source.path.open("rb") as stream:
            yield stream
        return
    with tempfile.TemporaryFile(dir=source.scratch) as copy:
        for chunk in source.unpacked():
            if copy.tell() + len(chunk) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{source.path}: unpacked, it is over the limit of "
                    f"{MAX_UNPACKED_BYTES >> 30} GiB for gzipped Parquet and xlsx; gunzip it first"
                )
            copy.write(chunk)
        copy.seek(0)
        yield copy
