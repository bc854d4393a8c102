"""Runs the dbt models behind the leaderboards on other items, in memory.

So a slice is scored, tested and ranked by the very SQL that made its board.
"""

from __future__ import annotations

from collections.abc import Collection

from scorehouse.build.udfs.boards import BOARD_UDFS
from scorehouse.installation import project_directory
from scorehouse.query.macros import renderer
from scorehouse.store.connection import Connection
from scorehouse.store.udf import register

SCHEMA = "memory.sliced"
_MACROS = ("arithmetic", "draws", "engines", "joins", "moments", "scoring", "slices")


class BoardModels:
    """A model reads what is already in `SCHEMA`, and otherwise the published table."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._project = connection, project_directory()
        self._render = renderer(_MACROS)
        self._made: set[str] = set()
        connection.execute(f"create schema {SCHEMA}")
        register(connection, BOARD_UDFS)

    def make(self, name: str, query: str) -> None:
        self._connection.execute(f"create table {SCHEMA}.{name} as {query}")
        self._made.add(name)

    def run(self, names: Collection[str]) -> None:
        for name in names:
            [file] = self._project.glob(f"models/*/*/{name}.sql")
            self.make(name, self._render(file.read_text("utf-8"), ref=self._relation))

    def _relation(self, name: str) -> str:
        published = "policy" if name.startswith("stg_") else "intermediate"
        return f"{SCHEMA if name in self._made else published}.{name}"
