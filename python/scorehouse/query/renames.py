"""Finds the systems that only changed name, when a model was split into variants or made whole."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from scorehouse.terminal import name_parts

Row = dict[str, Any]
_PLACE = ("board", "time_window", "category")
_OLD_SIDE = ("old_model", "old_rank", "old_score", "old_grade", "old_group")


def join_renamed(rows: list[Row]) -> list[Row]:
    """Make one row of a name that left a leaderboard and the name that took its place.

    History holds only names and figures. So two names are one system when one has all the other's
    settings, and somewhere they alone have the same score. Any other name that left beside such a
    relative gets `became`: split or merged.
    """
    sides: dict[tuple[str, ...], tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for row in rows:
        if row["old_model"] is None or row["new_model"] is None:
            key = (*(row[part] for part in _PLACE), name_parts(row["model"])[0])
            sides[key][row["old_model"] is None].append(row)
    related = [
        [(old, new) for old in left for new in entered if _growth(old["model"], new["model"])]
        for left, entered in sides.values()
    ]
    renames = {
        (old["model"], new["model"])
        for pairs in related
        for old, new in _sole((a, b) for a, b in pairs if a["old_score"] == b["new_score"])
    }
    joined = set()
    for pairs in related:
        for old, new in pairs:
            old["became"] = "split" if _growth(old["model"], new["model"]) > 0 else "merged"
        known = [(a, b) for a, b in pairs if (a["model"], b["model"]) in renames]
        for old, new in _sole(known) or _sole(
            p for p in known if p[0]["old_score"] == p[1]["new_score"]
        ):
            new.update({name: old[name] for name in _OLD_SIDE})
            joined.add(id(old))
    return [row for row in rows if id(row) not in joined]


def _growth(old: str, new: str) -> int:
    """Return 1 if the new name adds settings to the old, -1 if it drops some, and else 0."""
    before, after = (set(name_parts(name)[1]) for name in (old, new))
    return (before < after) - (after < before)


def _sole(pairs: Iterable[tuple[Row, Row]]) -> list[tuple[Row, Row]]:
    """Keep the pairs of which neither side is in another."""
    every = list(pairs)
    names = [row["model"] for pair in every for row in pair]
    return [pair for pair in every if all(names.count(row["model"]) == 1 for row in pair)]
