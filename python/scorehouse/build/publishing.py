"""Makes the copy of the build file that is published."""

from __future__ import annotations

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb

from scorehouse.errors import BuildError
from scorehouse.store.compaction import is_wasteful
from scorehouse.store.connection import Connection, attach, connect, identifier
from scorehouse.store.receipt import hash_of_file


def copy_while_checking(built: Path, copy: Path) -> tuple[str, bool]:
    """Copy a closed file. Return the copy's hash, and whether the file is worth rewriting."""
    with ThreadPoolExecutor(1) as other_thread, connect() as client:
        copying = other_thread.submit(copy_to_disk, built, copy)
        attach(client, built, "scorehouse", read_only=True)
        check_views(client)
        wastes_space = is_wasteful(client, "scorehouse")
        return copying.result(), wastes_space


def copy_to_disk(built: Path, copy: Path) -> str:
    """Return the copy's hash."""
    shutil.copyfile(built, copy)
    with copy.open("rb+") as stream:
        os.fsync(stream.fileno())
    return hash_of_file(copy)


def check_views(client: Connection) -> None:
    """Refuse a file with a view that this plain client, which has it attached, cannot read."""
    views = "select schema_name, view_name from duckdb_views() where not internal"
    for schema, name in client.execute(views).fetchall():
        try:
            client.execute(f"describe from scorehouse.{identifier(schema)}.{identifier(name)}")
        except duckdb.Error as error:
            raise BuildError(
                f"the view {schema}.{name} would not work in the published file, which has "
                "no raw or staging tables and none of scorehouse's functions. Make it a table, "
                f"with config(materialized='table'). ({str(error).splitlines()[0]})"
            ) from None
