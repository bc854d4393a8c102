"""Opens DuckDB the way every part of scorehouse needs it: offline, in UTC, within its memory."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import duckdb

from scorehouse.errors import BuildError, WarehouseBusyError
from scorehouse.store.damage import HEADERS, damage_behind

Connection = duckdb.DuckDBPyConnection

OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
# Analysts' tools still carry DuckDB 1.5, which cannot open the newer layout.
_STORAGE_VERSION = "v1.5.0"
_LOCK_PATIENCE_SECONDS = 20
_LANDING_BYTES = 600 * 10**6
_BLOCKS_OF_TABLE = """
select list_distinct(list(block_id) || flatten(list(additional_block_ids)))
from pragma_storage_info(?)
"""
# A connection that has met damage may no longer answer, so it cannot be asked for its files.
_ATTACHED: WeakKeyDictionary[Connection, list[Path]] = WeakKeyDictionary()


def literal(text: str | Path) -> str:
    """Quote text for the few statements that take no parameters."""
    return "'" + str(text).encode(errors="replace").decode().replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def connect() -> Iterator[Connection]:
    """Open an empty database in memory. Files are attached to it, so none stays cached.

    Damage can show at any read, so a failure that it caused is raised here as what it is.
    """
    with duckdb.connect(":memory:", config=OFFLINE) as connection:
        connection.execute("set enable_progress_bar = false")
        try:
            yield connection
        except Exception as error:
            if damage := damage_in(connection, str(error)):
                raise damage from None
            raise


def damage_in(connection: Connection, failure: str) -> BuildError | None:
    """Name the file, of those ever attached here, whose damage caused this failure."""
    return damage_behind(failure, _ATTACHED.get(connection, ()))


def tune_for_writing(connection: Connection, scratch: Path, memory_limit: str | None) -> None:
    limit = memory_limit or f"{_machine_memory() // 2}B"
    connection.execute(f"set global memory_limit = {literal(limit)}")
    connection.execute("set global preserve_insertion_order = false")
    connection.execute("set global write_buffer_row_group_count = 1")
    # DuckDB refuses to move its spill folder once it has used it, even to the same place.
    if scalar(connection, "select current_setting('temp_directory')") != str(scratch):
        connection.execute(f"set global temp_directory = {literal(scratch)}")


def tune_for_raw(connection: Connection, scratch: Path, memory_limit: str | None) -> None:
    """Landing reads little back, and shares memory with its batches and with dbt's start-up."""
    tune_for_writing(connection, scratch, memory_limit)
    allowed = memory_limit_bytes(connection)
    share = max(_LANDING_BYTES, allowed // 2) if memory_limit else _LANDING_BYTES
    connection.execute(f"set global memory_limit = '{min(allowed, share)}B'")


@cache
def _machine_memory() -> int:
    """Return the memory that this process may use. DuckDB knows of container limits."""
    with duckdb.connect(":memory:", config=OFFLINE) as probe:
        return int(memory_limit_bytes(probe) / 0.8)  # its own default is four fifths


def memory_limit_bytes(connection: Connection) -> int:
    amount, unit = scalar(connection, "select current_setting('memory_limit')").split()
    return int(float(amount) * 1024 ** "bKMGTP".index(unit[0]))


def attach(
    connection: Connection,
    path: Path,
    name: str,
    *,
    read_only: bool = False,
    wait: bool = True,
    options: str = "",
) -> None:
    """Attach a file, waiting a little for another process's brief use of it to end."""
    mode = "read_only" if read_only else f"storage_version {literal(_STORAGE_VERSION)}"
    deadline = time.monotonic() + (_LOCK_PATIENCE_SECONDS if wait else 0)
    _ATTACHED.setdefault(connection, []).append(path)
    while True:
        try:
            connection.execute(f"attach {literal(path)} as {name} ({mode}{options})")
            return
        except UnicodeDecodeError:  # DuckDB's message quotes the damaged bytes
            raise duckdb.IOException(f"{path} is not a valid DuckDB database file") from None
        except duckdb.Error as error:
            if not any(sign in str(error) for sign in ("lock on file", "handle conflict")):
                raise
            if time.monotonic() >= deadline:
                raise WarehouseBusyError(
                    f"{path} is open in another program. Close it there; queries belong on "
                    f"scorehouse.duckdb, which never blocks a refresh. ({error})"
                ) from None
            time.sleep(0.1)


def may_use(connection: Connection, name: str, blocks: Collection[int]) -> bool:
    """Return False only if an attached database is known to keep nothing in these blocks."""
    if not blocks or HEADERS in blocks:
        return bool(blocks)
    used = set(
        scalar(connection, "select list(block_id) from pragma_metadata_info(?)", [name]) or ()
    )
    for table in tables_of(connection, name):
        used.update(scalar(connection, _BLOCKS_OF_TABLE, [table]) or ())
    # DuckDB does not tell where some things lie, such as an index.
    counted = "select used_blocks from pragma_database_size() where database_name = ?"
    return len(used - {-1}) < scalar(connection, counted, [name]) or not used.isdisjoint(blocks)


def tables_of(connection: Connection, name: str) -> list[str]:
    """Return the quoted names of an attached database's tables."""
    tables = "select schema_name, table_name from duckdb_tables() where database_name = ?"
    found = connection.execute(tables, [name]).fetchall()
    return [".".join(map(identifier, (name, *parts))) for parts in found]


def read_everything(connection: Connection, name: str) -> None:
    """Make DuckDB read, and so check, every value in an attached database."""
    for table in tables_of(connection, name):
        connection.execute(f"select bit_xor(hash(columns(*))) from {table}").fetchall()


def scalar(connection: Connection, query: str, parameters: Sequence[object] = ()) -> Any:
    """Return the first value of the first row, or None when there is no row."""
    rows = connection.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None


@contextmanager
def transaction(connection: Connection, keep: bool = True) -> Iterator[None]:
    connection.execute("begin")
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            connection.execute("rollback")
        raise
    connection.execute("commit" if keep else "rollback")


def remove_database(path: Path) -> None:
    """Delete a database file. Its log goes first: a stale one would spoil the next file."""
    for log in path.parent.glob(f"{path.name}.wal*"):
        log.unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def replace_durably(finished: Path, destination: Path) -> None:
    """Rename a closed database file into place, so that a crash leaves the old one or the new."""
    with finished.open("rb+") as stream:
        os.fsync(stream.fileno())
    for log in destination.parent.glob(f"{destination.name}.wal*"):
        log.unlink(missing_ok=True)
    finished.replace(destination)
    with suppress(OSError):  # not every system can sync a folder
        folder = os.open(destination.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
