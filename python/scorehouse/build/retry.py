"""Lets `dbt retry` finish a failed build, as long as the tables made so far are still right.

A retry runs only the nodes that failed or were skipped. So a failed build leaves a note of what it
was made from and how far it got. Any later build takes the note away.
"""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from functools import cache
from pathlib import Path

import duckdb
import msgspec
import xxhash

from scorehouse.build import changes
from scorehouse.build.request import Rules
from scorehouse.store.connection import Connection, scalar

_PASSED = ("success", "pass", "warn")
_SHOWN_NAMES = 3


class Node(msgspec.Struct):
    """A model, seed or test, as the hooks describe it."""

    definition: str  # a hash of its SQL, configuration and documentation
    parents: list[str]
    is_required: bool  # a model that is stored


class Attempt(msgspec.Struct):
    """How far one build has got."""

    as_of: datetime
    inputs: dict[str, str]  # what every table depends on, by its name in messages
    token: str = ""
    done: dict[str, str] = {}  # each node that has passed, and its fingerprint then
    owed: list[str] = []  # the nodes that have failed or been skipped

    @classmethod
    def start(cls, connection: Connection, rules: Rules, project: Path) -> Attempt:
        inputs = {
            "the records": str(scalar(connection, "select revision from raw.meta")),
            "the policy or settings": f"{rules.tables_hash}{rules.settings.as_of}",
            "the macros or scorehouse itself": changes.code_hash(project, ["macros"]),
        }
        return cls(rules.as_of, inputs)

    def obstacle(self, now: Attempt) -> str | None:
        """Say why this failed attempt cannot be continued now, if it cannot."""
        changed = [name for name, value in now.inputs.items() if self.inputs.get(name) != value]
        return f"{' and '.join(changed)} changed after the failed run" if changed else None

    def record(self, nodes: Mapping[str, Node], statuses: Mapping[str, str]) -> None:
        fingerprints = _fingerprints(nodes)
        known = {name: status for name, status in statuses.items() if name in nodes}
        passed = {name: fingerprints[name] for name in known if known[name] in _PASSED}
        self.done = {name: old for name, old in self.done.items() if name not in known} | passed
        self.owed = sorted({*self.owed, *known} & nodes.keys() - passed.keys())

    def covers(self, nodes: Mapping[str, Node]) -> bool:
        """Return whether it set out to build every model."""
        seen = {*self.done, *self.owed}
        return all(name in seen for name, node in nodes.items() if node.is_required)

    def shortfall(self, nodes: Mapping[str, Node]) -> str | None:
        """Say why the tables are not one complete build of these nodes, if they are not."""
        now = _fingerprints(nodes)
        if stale := [name for name, then in self.done.items() if now.get(name, then) != then]:
            return f"{_listed(stale)} changed after the failed run"
        unbuilt = [
            name for name, node in nodes.items() if node.is_required and name not in self.done
        ]
        if missing := unbuilt or self.owed:
            return f"this run left out {_listed(missing)}"
        return None


def leave_note(connection: Connection, attempt: Attempt) -> None:
    connection.execute(
        "create or replace table scorehouse.state.attempt as select ?::varchar as attempt",
        [msgspec.json.encode(attempt).decode()],
    )


def read_note(connection: Connection) -> Attempt | None:
    """Return the failed attempt, if it is the last build on record."""
    try:
        text = scalar(connection, "from scorehouse.state.attempt")
    except duckdb.CatalogException:
        return None
    attempt = msgspec.json.decode(text, type=Attempt)
    last = scalar(connection, "select arg_max(token, build_id) from raw.builds")
    return attempt if attempt.token == last else None


def remove_note(connection: Connection) -> None:
    connection.execute("drop table if exists scorehouse.state.attempt")


def _fingerprints(nodes: Mapping[str, Node]) -> dict[str, str]:
    """A node's fingerprint changes with its own definition, or that of anything that it reads."""

    @cache
    def fingerprint(name: str) -> str:
        parents = [fingerprint(each) for each in sorted(nodes[name].parents) if each in nodes]
        return xxhash.xxh3_64_hexdigest(" ".join([nodes[name].definition, *parents]).encode())

    return {name: fingerprint(name) for name in nodes}


def _listed(unique_ids: list[str]) -> str:
    names = [each.split(".")[2] for each in unique_ids]
    more = len(names) - _SHOWN_NAMES
    return ", ".join(names[:_SHOWN_NAMES]) + (f" and {more} more" if more > 0 else "")
