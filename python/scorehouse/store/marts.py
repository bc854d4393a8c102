"""Reads the published file. It is only ever replaced whole, so a reader blocks nobody."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from typing import TYPE_CHECKING, Any

import duckdb

from scorehouse.errors import BuildError, UsageError
from scorehouse.store.connection import Connection, attach, connect
from scorehouse.store.home import Home
from scorehouse.store.version import FORMAT_VERSION, refuse_newer_format

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Rows:
    """A result as plain values. Commands print these, and so never wait for polars to import."""

    columns: Sequence[str]
    values: Sequence[Sequence[Any]]

    @classmethod
    def from_dicts(cls, rows: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> Rows:
        names = list(columns or (rows[0] if rows else ()))
        return cls(names, [[row[name] for name in names] for row in rows])

    def dicts(self) -> list[dict[str, Any]]:
        names = _distinct(self.columns)
        return [dict(zip(names, row, strict=True)) for row in self.values]

    def frame(self) -> pl.DataFrame:
        import polars as pl

        names = _distinct(self.columns)
        return pl.DataFrame(self.values, names, orient="row", infer_schema_length=None)


def _distinct(columns: Sequence[str]) -> list[str]:
    """A query may repeat a name, which an object or a frame cannot. The second `a` is `a_1`."""
    names: list[str] = []
    for name in columns:
        numbered = (f"{name}_{number}" for number in count(1))
        free = (each for each in numbered if each not in names and each not in columns)
        names.append(next(free) if name in names else name)
    return names


class Marts:
    """One published build, held open: every query sees the same one."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.are_current = True  # those of release 0.1 have no text, repeats or calibration

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> Rows:
        result = self.connection.execute(sql, parameters)
        return Rows([column[0] for column in result.description], result.fetchall())

    def dicts(self, sql: str, parameters: Sequence[object] = ()) -> list[dict[str, Any]]:
        return self.rows(sql, parameters).dicts()

    def column(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters).values]

    def frame(self, sql: str, parameters: Sequence[object] = ()) -> pl.DataFrame:
        import polars as pl

        table = self.connection.sql(sql, params=parameters).to_arrow_table()
        return pl.DataFrame(table.rename_columns(_distinct(table.column_names)))

    def build(self) -> dict[str, Any]:
        """Return this build's row of `audit.builds`, with its policy and settings decoded."""
        [row] = self.dicts("select * from audit.builds order by build_id desc limit 1")
        return row | {name: json.loads(row[name]) for name in ("policy", "settings")}


@contextmanager
def open_marts(home: Home) -> Iterator[Marts]:
    if not home.published.exists():
        raise UsageError(
            f"{home.root} has no marts yet. Run `scorehouse refresh PATH`, or name another "
            "warehouse with --home or SCOREHOUSE_HOME (the demo's is ./demo-warehouse)."
        )
    with connect() as connection:
        try:
            attach(connection, home.published, "scorehouse", read_only=True, wait=False)
            connection.execute("use scorehouse")
            marts = Marts(connection)
            [version] = marts.column("select max(format_version) from audit.builds")
        except duckdb.Error as error:
            raise BuildError(
                f"{home.published} cannot be read; `scorehouse refresh` writes it afresh. ({error})"
            ) from None
        refuse_newer_format(home, version)
        if version < FORMAT_VERSION:
            marts.are_current = False
            for name in ("earlier_marts.sql", "earlier_items.sql"):
                connection.execute(files(__package__).joinpath(name).read_text("utf-8"))
        yield marts
