"""Prints rows and messages. Results go to standard output, everything else to standard error."""

from __future__ import annotations

import csv
import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from scorehouse.cli.options import Format
from scorehouse.query.figures import Figure, figure
from scorehouse.query.figures import interval_text as interval_text
from scorehouse.store.marts import Rows
from scorehouse.terminal import FORMULA_START, printable, short_names

_NAME_COLUMNS = ("model", "rival", "reviewer")
_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>|~&@]|(?<![^\W_])_|_(?![^\W_])")


class Prose(str):
    """A cell of users' own words. A forge would link the addresses, @names and #numbers in it."""


def tell(message: str) -> None:
    print(printable(message, keep_lines=True), file=sys.stderr, flush=True)


def say(sentence: str, output_format: Format = Format.TABLE) -> None:
    """Print words that belong with the rows: beside them for people, apart for programs."""
    if not output_format.is_for_people:
        tell(sentence)
    else:
        print(markdown_text(sentence) if output_format is Format.MARKDOWN else printable(sentence))


def print_rows(rows: Rows, output_format: Format) -> None:
    if output_format is Format.JSON:
        print_objects(rows.dicts())
    elif output_format is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows(map(_csv_cell, row) for row in (rows.columns, *rows.values))
    elif output_format is Format.MARKDOWN:
        header = [list(map(markdown_text, rows.columns)), ["---"] * len(rows.columns)]
        for row in header + [list(map(_markdown_cell, row)) for row in rows.values]:
            print("| " + " | ".join(row) + " |")
    else:
        _print_table(rows)


def print_objects(objects: Iterable[dict[str, Any]]) -> None:
    print("[" + ",\n ".join(json.dumps(_json_value(each)) for each in objects) + "]")


def print_heading(title: str, output_format: Format, level: int) -> None:
    if output_format is Format.MARKDOWN:
        print(f"{'#' * level} {markdown_text(title)}\n")
    else:
        rule = "==" if level == 1 else "--"
        print(f"{rule} {printable(title)} {rule}")


def cell_text(value: object) -> str:
    """Return a value as a person reads it. Figures are cut short; JSON and CSV keep them whole."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return figure(value)
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, list | dict):
        return json.dumps(_json_value(value), ensure_ascii=False)
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def for_people(rows: list[dict[str, Any]], is_whole: bool = False) -> Rows:
    """Leave out the columns that are empty throughout and, unless `is_whole`, shorten names."""
    columns = [
        name for name in (rows[0] if rows else ()) if any(r[name] not in (None, "") for r in rows)
    ]
    named = [] if is_whole else [name for name in columns if name in _NAME_COLUMNS]
    short = short_names({row[name] for row in rows for name in named if row[name]})
    values = [
        [short.get(row[name]) if name in named else row[name] for name in columns] for row in rows
    ]
    return Rows([name.strip() for name in columns], values)


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", printable(text))


def markdown_code(text: str) -> str:
    ticks, padding = fence_for(text, 1), " " * ("`" in text)
    return f"{ticks}{padding}{printable(text)}{padding}{ticks}"


def fence_for(text: str, fewest: int = 3) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _markdown_cell(value: object) -> str:
    if isinstance(value, Prose):
        return markdown_code(value).replace("|", "\\|")
    return markdown_text(cell_text(value))


def _print_table(rows: Rows) -> None:
    cells = [[printable(cell_text(value)) for value in row] for row in (rows.columns, *rows.values)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    is_numeric = [
        any(type(row[index]) in (int, float, Decimal, Figure) for row in rows.values)
        for index in range(len(widths))
    ]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("  ".join(map(_padded, row, widths, is_numeric)).rstrip())


def _padded(text: str, width: int, is_numeric: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if is_numeric else text + padding


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def _json_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    if isinstance(value, Decimal | float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        text = printable(value, keep_lines=True)
        return "'" + text if re.match(FORMULA_START, value) else text
    if isinstance(value, datetime):
        return value.isoformat()
    return value if isinstance(value, float) else cell_text(value)
