"""Creates, checks and opens the raw file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import duckdb

from scorehouse.errors import BuildError, UsageError, WarehouseBusyError
from scorehouse.store.connection import (
    Connection,
    attach,
    connect,
    may_use,
    read_everything,
    remove_database,
    replace_durably,
    scalar,
    transaction,
    tune_for_raw,
)
from scorehouse.store.damage import bad_blocks
from scorehouse.store.home import Home
from scorehouse.store.raw_tables import CREATE_TABLES
from scorehouse.store.version import FORMAT_VERSION, refuse_newer_format

# A row group is held in memory until it is full, and a record's text can be long.
_ROW_GROUP_OPTION = ", row_group_size 32768"


def attach_raw(connection: Connection, home: Home) -> None:
    """Attach the raw file as `raw`, to write. The caller holds the lock."""
    if not home.raw.exists():
        _refuse_to_orphan_marts(home)
        fresh = home.build / "new-raw.duckdb"
        create_raw_file(fresh)
        replace_durably(fresh, home.raw)
    # Looked at read-only first, so that a file from a newer release stays untouched.
    version = _attach_as_stored(connection, home, wait=True)
    connection.execute("detach raw")
    attach(connection, home.raw, "raw", options=_ROW_GROUP_OPTION)
    if version < FORMAT_VERSION:
        _migrate(connection, home, version)


def _migrate(connection: Connection, home: Home, version: int) -> None:
    """One transaction, so that however it is stopped the file is the old one or the new."""
    from scorehouse.store.migrations import MIGRATIONS

    with transaction(connection):
        for step in range(version, FORMAT_VERSION):
            MIGRATIONS[step](connection, home)
        connection.execute(_view_definitions())
        connection.execute("update raw.meta set format_version = ?", [FORMAT_VERSION])
    connection.execute("checkpoint raw")


def check_raw(home: Home) -> None:
    """Refuse a damaged or newer raw file before the lock, or anything else, is written."""
    if home.raw.exists():
        suspects = bad_blocks(home.raw)
        with suppress(WarehouseBusyError), connect() as connection:
            _attach_as_stored(connection, home)
            if may_use(connection, "raw", suspects):
                read_everything(connection, "raw")


def attach_raw_to_read(connection: Connection, home: Home) -> None:
    """Attach the raw file as `raw`, read-only. One not yet migrated shows nulls for what is new."""
    if _attach_as_stored(connection, home) == FORMAT_VERSION:
        return
    connection.execute("alter database raw set alias to stored_raw; attach ':memory:' as raw")
    connection.execute(CREATE_TABLES)
    stored = "select table_name from duckdb_tables() where database_name = 'stored_raw'"
    for (table,) in connection.execute(stored).fetchall():
        connection.execute(
            f"alter table raw.{table} rename to empty_{table}; create view raw.{table} as "
            f"from empty_{table} union all by name from stored_raw.{table}"
        )
    connection.execute(_view_definitions())


def _view_definitions() -> str:
    return files(__package__).joinpath("raw_views.sql").read_text("utf-8")


def _attach_as_stored(connection: Connection, home: Home, wait: bool = False) -> int:
    """Attach the raw file as `raw`, read-only, and return its format version."""
    try:
        attach(connection, home.raw, "raw", read_only=True, wait=wait)
        version: int = scalar(connection, "select format_version from raw.meta")
    except duckdb.Error as error:
        raise BuildError(
            f"{home.raw} cannot be opened; restore it from a backup. ({error})"
        ) from None
    refuse_newer_format(home, version)
    return version


def _refuse_to_orphan_marts(home: Home) -> None:
    if home.published.exists():
        raise UsageError(
            f"{home.raw} is missing, so a build would empty the marts. Restore it from a backup, "
            f"or delete {home.published.name} to start again."
        )


def create_raw_file(path: Path) -> None:
    remove_database(path)
    with connect() as connection:
        attach(connection, path, "raw")
        with transaction(connection):
            connection.execute(CREATE_TABLES + _view_definitions())
            connection.execute("insert into raw.meta values (?, 1, 1, 0, false)", [FORMAT_VERSION])
        connection.execute("checkpoint raw")


@contextmanager
def open_raw(home: Home, memory_limit: str | None = None) -> Iterator[Connection]:
    """Open the raw file to write. The caller holds the lock."""
    try:
        with connect() as connection:
            tune_for_raw(connection, home.scratch, memory_limit)
            attach_raw(connection, home)
            yield connection
    except (duckdb.OperationalError, duckdb.FatalException, OSError) as error:
        raise BuildError(f"could not write to {home.root}: {error}") from None
