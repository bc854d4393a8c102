"""Reads a table by column, where it is so regular that no reader could take it another way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.csv

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Rejected, Remark, Verbatim
from scorehouse.ingest.importers.json_records import read_whole
from scorehouse.ingest.importers.source import BLOCK_BYTES, Source
from scorehouse.ingest.importers.tables.json_cells import cells_of, objects_in
from scorehouse.ingest.importers.tables.table import Table

_MOST_COLUMNS = 2000
_LONE_RETURN = r"\r(?:[^\n]|$)"


@dataclass
class Columns:
    """Columns of text that is not yet trimmed."""

    frame: pl.DataFrame
    lines: pl.Series
    exact: set[str] = field(default_factory=set)  # those that store numbers as numbers
    remarks: list[Remark] = field(default_factory=list)


def regular_columns(table: Table) -> Columns | None:
    """Return the rows below the header; None if a row needs a closer look."""
    if table.sheet is None:
        return _of_json(table)
    names = column_names(table.names(table.header), table.source)
    if len(set(names)) < len(names):
        return None
    if table.sheet.delimiter:
        found = _of_delimited(table, names, table.sheet.delimiter)
    elif read := table.sheet.columns(table.header_line):
        frame = pl.DataFrame(pa.table([column for column, _ in read], names))
        exact = {name for name, (_, is_exact) in zip(names, read, strict=True) if is_exact}
        found = Columns(
            frame, pl.int_range(frame.height, eager=True) + table.header_line + 1, exact
        )
    else:
        return None
    return None if found is None or _repeats_header(found.frame, table) else found


def column_names(names: Sequence[str], source: Source) -> list[str]:
    """polars would take `*` or `^a$` for a pattern of names."""
    if len(names) > _MOST_COLUMNS:
        raise InputError(f"{source.path}: a score table has {_MOST_COLUMNS:,} columns at most")
    return [f"({n})" if n == "*" or (n.startswith("^") and n.endswith("$")) else n for n in names]


def members_of(
    objects: list[dict[str, Any]], names: dict[str, str]
) -> tuple[pl.DataFrame, set[str]]:
    """Return a column for each key, under its name, and the names of those that hold a number."""
    read = {n: cells_of(list(map(dict.get, objects, repeat(key)))) for key, n in names.items()}
    exact = {name for name, (_, is_exact) in read.items() if is_exact}
    return pl.DataFrame({name: column for name, (column, _) in read.items()}), exact


def _of_json(table: Table) -> Columns | None:
    frames, exact, remarks = [], set(), []
    lines: list[int] = []
    try:
        for item in read_whole(table.source):
            if isinstance(item, Rejected):
                return None
            if isinstance(item, Remark):
                remarks.append(item)
            elif isinstance(item, Verbatim):
                objects = objects_in(item.texts) or []
                keys = list(dict.fromkeys(chain.from_iterable(objects)))
                names = column_names(list(map(table.shape.name_of, keys)), table.source)
                if not (names and all(names) and len(set(names)) == len(names)):
                    return None
                frame, own = members_of(objects, dict(zip(keys, names, strict=True)))
                frames.append(frame)
                lines += item.lines
                exact |= own
        column_names(list({name for frame in frames for name in frame.columns}), table.source)
    except InputError:
        return None
    if not frames:
        return None
    return Columns(pl.concat(frames, how="diagonal"), pl.Series(lines), exact, remarks)


def _of_delimited(table: Table, names: Sequence[str], mark: str) -> Columns | None:
    try:
        content = b"".join(table.source.chunks())
        *above, body = content.split(b"\n", table.header_line - 1)
        whole = pl.Series(pa.array([content, body], pa.large_binary()).cast(pa.large_string()))
        if whole[:1].str.contains(_LONE_RETURN)[0] or not whole[1:].str.contains(_rows(mark))[0]:
            return None
        del content, whole
        read = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=mark, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except (InputError, pa.ArrowException):
        return None
    frame = pl.DataFrame(read).rechunk()
    heights = frame.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)) + 1)
    ends = heights.to_series().cast(pl.Int64).cum_sum() + len(above) + 1
    return Columns(frame[1:], ends[:-1])


def _rows(delimiter: str) -> str:
    mark = rf"\x{{{ord(delimiter):x}}}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}\r\n\x1a\x{{feff}}]*)'
    return rf"\A{cell}(?:(?:{mark}|\r?\n){cell})*\z"


def _repeats_header(frame: pl.DataFrame, table: Table) -> bool:
    """Only rows that start with a heading, and name a needed column, are looked at one by one."""

    def letters(cells: pl.Expr) -> pl.Expr:
        return cells.str.normalize("NFKC").str.to_uppercase().str.replace_all(r"[^\pL\pN]", "")

    def among(cells: pl.Expr, names: Sequence[str]) -> pl.Expr:
        return letters(cells).is_in(letters(pl.lit(pl.Series(names, dtype=pl.String))).implode())

    cells = frame.fill_null("").filter(among(pl.nth(0), list(table.headings)))
    cells = cells.filter(pl.any_horizontal(among(pl.all(), table.shape.required[0])))
    return any(not table.shape.missing(row) for row in cells.iter_rows())
