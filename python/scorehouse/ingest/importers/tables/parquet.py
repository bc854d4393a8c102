"""Reads a Parquet file a batch at a time. A row's line is its number, from 1."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scorehouse.errors import InputError
from scorehouse.ingest.importers.interface import Rejected
from scorehouse.ingest.importers.source import BLOCK_BYTES, Source
from scorehouse.ingest.importers.tables.json_cells import cells_of
from scorehouse.ingest.importers.tables.sheet import (
    NumberedCells,
    Sheet,
    TextColumn,
    cell_of,
    exact,
    plain_text,
    seekable,
    within_limit,
)
from scorehouse.records import limits

_BATCH_ROWS = 2048


def parquet_sheets(source: Source) -> list[Sheet]:
    with _opened(source) as file:
        header = _flat(file.schema_arrow.empty_table()).column_names
    return [Sheet([(0, header)], partial(_rows, source), columns=lambda line: _columns(source))]


def _columns(source: Source) -> list[TextColumn] | None:
    with _opened(source) as file:
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if any(_row_bytes(group) > limits.MAX_RECORD_BYTES for group in groups):
            return None
        return [_texts(column) for column in _flat(file.read()).columns]


def _row_bytes(group: pq.RowGroupMetaData) -> int:
    return int(group.total_byte_size // max(1, group.num_rows) + 1)


def _texts(column: pa.ChunkedArray) -> TextColumn:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _texts(column.cast(kind.value_type))
    if pa.types.is_floating(kind):
        column = pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp(kind.unit))
    if pa.types.is_primitive(kind) or kind in (pa.string(), pa.large_string(), pa.string_view()):
        texts = column.cast(pa.large_string())
        texts.validate(full=True)
        return texts, pa.types.is_floating(kind)
    if pa.types.is_decimal(kind):
        return pl.Series(column.cast(pa.large_string())).str.strip_suffix(".0").to_arrow(), True
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return cells_of(column.to_pylist())[0].to_arrow(), False
    return pa.chunked_array([_cells(column)], pa.large_string()), False


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    try:
        with seekable(source) as stream:
            yield pq.ParquetFile(stream, buffer_size=BLOCK_BYTES // 16, pre_buffer=False)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{source.path}: the Parquet file cannot be read ({error})") from None


def _rows(source: Source) -> Iterator[NumberedCells | Rejected]:
    line = 0
    with _opened(source) as file:
        for index in range(file.num_row_groups):
            group = file.metadata.row_group(index)
            row_bytes = _row_bytes(group)
            if row_bytes > limits.MAX_RECORD_BYTES:
                for _ in range(group.num_rows):
                    line += 1
                    yield Rejected(line, limits.TOO_LARGE)
                continue
            size = min(_BATCH_ROWS, BLOCK_BYTES // row_bytes + 1)
            for batch in file.iter_batches(size, row_groups=[index], use_threads=False):
                columns = map(_cells, _flat(pa.table(batch)).columns)
                for cells in zip(*columns, strict=True):
                    line += 1
                    yield within_limit(line, list(cells))


def _flat(table: pa.Table) -> pa.Table:
    """Give each field of a struct its own column, as in `scores.accuracy`."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _cells(column: pa.ChunkedArray) -> list[str]:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _cells(column.cast(kind.value_type))
    if pa.types.is_timestamp(kind):  # stored in UTC, whatever zone it is shown in
        column = column.cast(pa.timestamp(kind.unit))
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        values = column.to_pylist()
        return [cell_of(v if isinstance(v, list | dict | None) else str(v)) for v in values]
    if "binary" in str(kind):
        return [cell_of(_from_bytes(value)) for value in column.to_pylist()]
    is_number = pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    clean = exact if is_number else plain_text
    return [clean(text) if text else "" for text in column.cast(pa.large_string()).to_pylist()]


def _from_bytes(value: bytes | None) -> str | None:
    try:
        return None if value is None else value.decode()
    except UnicodeDecodeError:
        return value.hex() if value else None
