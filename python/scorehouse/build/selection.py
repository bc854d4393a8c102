"""Finds the models that a refresh may leave as they are, because nothing that they read changed."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from scorehouse.build import changes
from scorehouse.build.own_package import OWN_PACKAGE
from scorehouse.build.request import BuildRequest, Rules
from scorehouse.errors import BuildError, ScorehouseError
from scorehouse.records.model import CASE, COUNCIL, JUDGE, SCORE
from scorehouse.store.connection import attach, connect
from scorehouse.store.home import Home

_Graph = Mapping[str, Mapping[str, Any]]

# The raw tables that hold one kind of record. Any other may change between two builds.
_KIND_OF_TABLE = {
    **dict.fromkeys(("councils", "responses", "reviews", "marks", "other_scores"), COUNCIL),
    **dict.fromkeys(("judgements", "adjustments"), JUDGE),
    **dict.fromkeys(("scores", "score_groups"), SCORE),
    "cases": CASE,
}


class CannotLeaveOutError(BuildError):
    """The build file is not what a selection took it for, so every model must run."""


@dataclass(frozen=True)
class Selection:
    """Made before dbt starts, from the published file. The build then confirms it."""

    changed_kinds: Collection[str]
    left_out: Collection[str]  # ids in dbt's graph


def select(request: BuildRequest, nodes: _Graph) -> Selection | None:
    """Return None where every model must run."""
    home, changed = Home(Path(request.home)), None
    with suppress(duckdb.Error, ScorehouseError), connect() as connection:
        if home.published.exists() and not request.full:
            attach(connection, home.raw, "raw", read_only=True, wait=False)
            attach(connection, home.published, "scorehouse", read_only=True, wait=False)
            rules = Rules.read(request, connection)
            recipe = changes.recipe_of(rules, Path(request.project))
            baseline = changes.usable_baseline(connection, recipe)
            changed = changes.changed_kinds(baseline, changes.record_digests(connection, rules))
    return None if changed is None else Selection(changed, _settled_models(nodes, changed))


def _settled_models(nodes: _Graph, changed: Collection[str]) -> list[str]:
    """A view holds no rows, so it never goes stale. A home's own models may read anything.

    The policy counts as unchanged: a new one means a full build, and a record that has moved to
    another time window is a change of its kind.
    """

    @cache
    def is_stale(name: str) -> bool:
        parents = nodes[name]["depends_on"].get("nodes", [])
        sources = [each.split(".")[2:] for each in parents if each.startswith("source.")]
        tables = [table for source, table in sources if source != "policy"]
        if kinds := {_KIND_OF_TABLE[table] for table in tables if table in _KIND_OF_TABLE}:
            return not kinds.isdisjoint(changed)
        return bool(tables) or any(is_stale(each) for each in parents if each in nodes)

    return [
        name
        for name, node in nodes.items()
        if node["resource_type"] == "model" and node["package_name"] != OWN_PACKAGE
        if node["config"]["materialized"] == "view" or not is_stale(name)
    ]
