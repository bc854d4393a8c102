"""Reads policy CSV files, as a text editor or a spreadsheet saves them."""

from __future__ import annotations

import codecs
import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from scorehouse.errors import PolicyError
from scorehouse.records.values import rounded, to_decimal


@dataclass(frozen=True)
class Row:
    """One row of a policy file, which knows where it stands so that errors can say."""

    place: str
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def error(self, cause: str) -> PolicyError:
        return PolicyError(f"{self.place}: {cause}")

    def text(self, column: str) -> str:
        if not self[column]:
            raise self.error(f"{column} is empty")
        return self[column]

    def number(self, column: str, lowest: int, highest: int, places: int = 6) -> Decimal:
        number = to_decimal(self[column].replace(",", "."))
        if number is None or not lowest <= number <= highest:
            raise self.error(
                f"{column} must be a number from {lowest} to {highest:,}, got {self[column]!r}"
            )
        return rounded(number, places)

    def whole_number(self, column: str, lowest: int, highest: int) -> int:
        number = self.number(column, lowest, highest)
        if number % 1:
            raise self.error(f"{column} must be a whole number, got {self[column]!r}")
        return int(number)


def read_rows(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """Return the rows of a policy file, numbered by line as an editor shows them."""
    text = _read_text(path)
    first_line = text.lstrip().partition("\n")[0]
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=first_line.count))
    header: list[str] | None = None
    rows = []
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            place = f"{path}, row {reader.line_num}"
            if not any(cells):
                continue
            if header is None:
                header = [cell.lower().replace(" ", "_") for cell in cells]
                if any(name not in header and name not in optional for name in columns):
                    raise PolicyError(f"{place}: the header must be {','.join(columns)}")
            elif any(cells[len(header) :]):
                raise PolicyError(f"{place}: more cells than the header; quote any with a comma")
            else:
                named = dict(zip(header, cells, strict=False))
                rows.append(Row(place, {name: named.get(name, "") for name in columns}))
    except csv.Error as error:
        raise PolicyError(f"{path}, row {reader.line_num}: {error}") from None
    return rows


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PolicyError(f"{path}: {error.strerror}") from None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
