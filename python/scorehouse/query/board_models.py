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
_OF_NO_ITEM = ("int_boards", "int_metrics")


class BoardModels:
    """A model reads what is in `SCHEMA`, and the published policy. Any other input is run first."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._project = connection, project_directory()
        self._render = renderer(*_MACROS)
        self._made: set[str] = set()
        connection.execute(f"create schema {SCHEMA}")
        register(connection, BOARD_UDFS)

    def make(self, name: str, query: str) -> None:
        self._connection.execute(f"create table {SCHEMA}.{name} as {query}")
        self._made.add(name)

    def run(self, names: Collection[str]) -> None:
        for name in names:
            [file] = self._project.glob(f"models/*/*/{name}.sql")
            model = file.read_text("utf-8")
            self.make(name, self._render(model, ref=self._relation, config=lambda **_: ""))

    def _relation(self, name: str) -> str:
        if name not in self._made:
            if name.startswith("stg_"):
                return f"policy.{name}"
            if name in _OF_NO_ITEM:
                return f"intermediate.{name}"
            self.run((name,))
        return f"{SCHEMA}.{name}"
