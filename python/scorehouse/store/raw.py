"""Creates, checks and opens the raw file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import duckdb

from scorehouse.errors import BuildError, UsageError, WarehouseBusyError
from scorehouse.home import Home
from scorehouse.store.connection import (
    Connection,
    attach,
    connect,
    remove_database,
    replace_durably,
    scalar,
    transaction,
    tune_for_raw,
)
from scorehouse.store.version import FORMAT_VERSION, MIGRATIONS, refuse_newer_format

# Every table whose rows belong to one record.
RECORD_TABLES = (
    "records",
    "retired",
    "repairs",
    "councils",
    "responses",
    "reviews",
    "marks",
    "other_scores",
    "cases",
    "judgements",
    "adjustments",
)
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
    version = attach_raw_to_read(connection, home, wait=True)
    connection.execute("detach raw")
    attach(connection, home.raw, "raw", options=_ROW_GROUP_OPTION)
    for step in range(version, FORMAT_VERSION):
        with transaction(connection):
            connection.execute(MIGRATIONS[step])
            connection.execute("update raw.meta set format_version = ?", [step + 1])


def check_raw(home: Home) -> None:
    """Refuse a warehouse from a newer release before the lock, or anything else, is written."""
    if home.raw.exists():
        with suppress(WarehouseBusyError), connect() as connection:
            attach_raw_to_read(connection, home)


def attach_raw_to_read(connection: Connection, home: Home, wait: bool = False) -> int:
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
            connection.execute(files(__package__).joinpath("raw_tables.sql").read_text("utf-8"))
            connection.execute("insert into raw.meta values (?, 1, 1, 0)", [FORMAT_VERSION])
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


def delete_records(connection: Connection, numbers_query: str) -> None:
    """Delete every row of the records whose `record_no` the query gives."""
    connection.execute(f"create or replace temp table doomed as {numbers_query}")
    if scalar(connection, "select count(*) from doomed"):
        for table in RECORD_TABLES:
            connection.execute(
                f"delete from raw.{table} where record_no in (select record_no from doomed)"
            )
