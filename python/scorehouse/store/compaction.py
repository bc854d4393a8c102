"""Measures the space that a database file wastes, and writes the file afresh.

DuckDB never shrinks a file that has a used block at its end, keeps the bytes of deleted rows, and
starts a new row group for each small insert.
"""

from __future__ import annotations

from collections import Counter
from itertools import accumulate
from pathlib import Path

from scorehouse.store.connection import (
    Connection,
    attach,
    literal,
    remove_database,
    replace_durably,
    scalar,
    tables_of,
)

# Each table takes at least a block, and most are small. DuckDB's default is four times this; with
# any less, it stops compressing wide numbers.
_BLOCK_SIZE = 65536
SMALL_BLOCKS = f", block_size {_BLOCK_SIZE}"
# A file is then at most 1.67 times its rewritten size, with room for error below the promised 2.
_TOLERATED_SHARE = 0.4
_SMALL_ROW_GROUP = 61440  # half of a full one
_CHUNK = 256  # deleted rows are counted by chunks of this many

# A segment holds some rows of one column. Path [0, 0] says which of the first column's are null.
_SEGMENTS = f"""
select
    row_group_id,
    column_path,
    count,
    if(block_id < 0, 0, len(additional_block_ids) * {_BLOCK_SIZE} - block_offset + lead(
        block_offset, 1, {_BLOCK_SIZE}
    ) over (partition by block_id order by block_offset)),
    coalesce(stats.max_string_length::bigint, 0)
from pragma_storage_info(?)
order by row_group_id, segment_id
"""


def is_wasteful(connection: Connection, name: str) -> bool:
    """Return whether an attached database is worth rewriting, as of its last checkpoint."""
    [(block_size, free_blocks)] = connection.execute(
        "select block_size, free_blocks from pragma_database_size() where database_name = ?", [name]
    ).fetchall()
    if block_size != _BLOCK_SIZE:
        return True
    # Indexes and the catalog are left out: they shrink with the rows, or not at all.
    total = wasted = free_blocks * block_size
    for table in tables_of(connection, name):
        stored, lost = _table_bytes(connection, table)
        total, wasted = total + stored, wasted + lost
    return bool(wasted > _TOLERATED_SHARE * total)


def _table_bytes(connection: Connection, table: str) -> tuple[float, float]:
    """Return the bytes that a table takes, and a generous estimate of those that it wastes."""
    segments = connection.execute(_SEGMENTS, [table]).fetchall()
    group_rows = Counter[int]()
    for group, column, count, _, _ in segments:
        group_rows[group] += count if column == "[0, 0]" else 0
    starts = dict(zip(group_rows, accumulate(group_rows.values(), initial=0), strict=False))
    deleted_before = _deleted_before(connection, table, group_rows.total())
    stored, wasted, passed = Counter[int](), Counter[int](), Counter[tuple[int, str]]()
    for group, column, count, size, longest_text in segments:
        first = starts[group] + passed[group, column]
        passed[group, column] += count
        if "," in column:  # a nested part, whose entries need not be rows
            first, count = starts[group], group_rows[group]
        deleted = deleted_before[-(-(first + count) // _CHUNK)] - deleted_before[first // _CHUNK]
        stored[group] += size
        wasted[group] += min(size, deleted * max(size / max(count, 1), longest_text))
    # Small row groups compress badly, and a rewrite leaves only one.
    small = [group for group, _ in stored.most_common() if group_rows[group] < _SMALL_ROW_GROUP]
    for group in small[1:]:
        wasted[group] = stored[group]
    return stored.total(), wasted.total()


def _deleted_before(connection: Connection, table: str, stored_rows: int) -> list[int]:
    """Return how many rows are deleted before each chunk of rows, and in all."""
    sizes = [min(_CHUNK, stored_rows - first) for first in range(0, stored_rows, _CHUNK)]
    if scalar(connection, f"select count(*) from {table}") == stored_rows:
        return [0] * (len(sizes) + 1)
    counts = f"select rowid // {_CHUNK}, count(*) from {table} group by 1"
    live = dict(connection.execute(counts).fetchall())
    return [0, *accumulate(size - live.get(chunk, 0) for chunk, size in enumerate(sizes))]


def rewrite(connection: Connection, name: str, path: Path) -> None:
    """Replace an attached database by a copy of all that it holds. A failure leaves it as it is."""
    fresh = path.with_name("rewriting.duckdb")
    kept_order = scalar(connection, "select current_setting('preserve_insertion_order')")
    try:
        remove_database(fresh)
        attach(connection, fresh, "rewritten", options=SMALL_BLOCKS)
        # Rows stay in the order of their records, by which builds find them quickly.
        connection.execute("set global preserve_insertion_order = true")
        connection.execute(f"copy from database {name} to rewritten")
        connection.execute(f"checkpoint rewritten; detach rewritten; detach {name}")
        try:
            replace_durably(fresh, path)
        finally:
            attach(connection, path, name)
    finally:
        connection.execute(f"set global preserve_insertion_order = {literal(kept_order)}")
        connection.execute("detach database if exists rewritten")
        remove_database(fresh)
