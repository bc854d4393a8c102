"""Keeps the build files' tables and views in step with dbt's graph.

`state.relations` lists those that a node of the graph has made, which tells what a deleted model
left behind from what a user's hook created.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

import duckdb
import msgspec

from scorehouse.build.own_package import OWN_PACKAGE
from scorehouse.errors import BuildError
from scorehouse.store.connection import Connection, identifier

Name = tuple[str, str, str]  # database, schema and name, in lower case

_DATABASES = ("scorehouse", "work")
_COMPILED_SCHEMAS = ("policy", "state")
_EXISTING = f"""
select lower(database_name) as database, lower(schema_name) as schema, lower(name) as name, kind
from (
    select database_name, schema_name, table_name as name, 'table' as kind from duckdb_tables()
    union all
    select database_name, schema_name, view_name, 'view' from duckdb_views()
)
where database_name in {_DATABASES}
"""
# A file from before the list was kept has only what models made.
_START_LIST = f"""
create table if not exists scorehouse.state.relations as
select database, schema, name from ({_EXISTING}) where schema not in {_COMPILED_SCHEMAS}
"""


class Relation(msgspec.Struct):
    """A node that is stored as a table or view, with the field names of dbt's manifest."""

    unique_id: str
    package_name: str
    original_file_path: str
    database: str | None  # None on Spark
    schema: str
    alias: str
    config: dict[str, Any]
    depends_on: dict[str, list[str]]
    root_path: str | None = None  # of a seed's package

    @property
    def name(self) -> Name:
        return (self.database or "scorehouse").lower(), self.schema.lower(), self.alias.lower()

    @property
    def is_own(self) -> bool:
        return self.package_name == OWN_PACKAGE

    @property
    def is_seed(self) -> bool:
        return self.unique_id.startswith("seed.")

    @property
    def keeps_rows(self) -> bool:
        return self.config.get("materialized") in ("incremental", "snapshot")


def quoted(name: Iterable[str]) -> str:
    return ".".join(map(identifier, name))


def enlist(connection: Connection, relations: Collection[Relation]) -> None:
    """Add to the list, before the nodes run."""
    for each in relations:
        database, schema, _ = each.name
        if each.is_own and (database not in _DATABASES or schema in _COMPILED_SCHEMAS):
            raise BuildError(
                f"{each.original_file_path}: nothing of your own can be built in "
                f"{database}.{schema}; remove its `database` or `schema`"
            )
    connection.execute(_START_LIST)
    _write_list(connection, _listed(connection) | {each.name for each in relations})


def clear(connection: Connection, sparing: Collection[Name], with_unlisted: bool) -> list[Name]:
    """Make room for a full build, so that the file does not hold two. Return what was dropped."""
    listed = _listed(connection)
    doomed = [
        name
        for name in existing(connection)
        if (with_unlisted or name in listed or name[1] in _COMPILED_SCHEMAS)
        and name not in (*sparing, ("scorehouse", "state", "relations"))
    ]
    left = drop(connection, doomed)
    connection.execute("checkpoint scorehouse")
    return [name for name in doomed if name not in left]


def drop_departed(connection: Connection, relations: Collection[Relation]) -> None:
    """Drop what deleted and renamed nodes made."""
    present = {each.name for each in relations}
    if departed := _listed(connection) - present:
        _write_list(connection, present | drop(connection, departed))
        for schema in {name[:2] for name in departed} - {name[:2] for name in present}:
            with suppress(duckdb.Error):  # it holds something else
                connection.execute(f"drop schema {quoted(schema)}")


def drop(connection: Connection, names: Iterable[Name]) -> set[Name]:
    """Drop those that exist. Return any that another table's foreign key holds in place."""
    kinds = existing(connection)
    left, before = kinds.keys() & set(names), None
    while left and left != before:
        before = set(left)
        for name in before:
            with suppress(duckdb.CatalogException, duckdb.DependencyException):
                connection.execute(f"drop {kinds[name]} {quoted(name)}")
                left.remove(name)
    return left


def existing(connection: Connection) -> dict[Name, str]:
    return {row[:3]: row[3] for row in connection.execute(_EXISTING).fetchall()}


def _listed(connection: Connection) -> set[Name]:
    return set(connection.execute("from scorehouse.state.relations").fetchall())


def _write_list(connection: Connection, names: set[Name]) -> None:
    if names != _listed(connection):
        connection.execute(
            "create or replace table scorehouse.state.relations as select "
            "unnest(?::text[]) as database, unnest(?::text[]) as schema, unnest(?::text[]) as name",
            [[name[part] for name in sorted(names)] for part in range(3)],
        )
