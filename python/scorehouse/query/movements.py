"""Who moved between two sets of leaderboards. `whatif` and `diff` both ask."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from scorehouse.query.leaderboard import ALL, DEFAULT_WINDOW, METRICS, in_words
from scorehouse.query.names import unknown_name
from scorehouse.query.renames import join_renamed
from scorehouse.store.marts import Marts, Rows

RENAMED, RESCORED, UNCHANGED = "renamed", "rescored", "unchanged"
Row = dict[str, Any]
_place = itemgetter("board", "time_window", "category")
_groups = itemgetter("old_group", "new_group")

_COLUMNS = (
    *("board", "time_window", "category", "model", "change"),
    *("old_rank", "new_rank", "rank_change", "old_score", "new_score", "score_change"),
    *("old_grade", "new_grade", "old_model"),
    *("comparison_group", "old_group_rank", "new_group_rank"),
)
_BOTH_SIDES = f"""
select
    board, time_window, category, model,
    old.model as old_model,
    new.model as new_model,
    old.final_rank as old_rank,
    new.final_rank as new_rank,
    old.score as old_score,
    new.score as new_score,
    old.grade as old_grade,
    new.grade as new_grade,
    old.comparison_group as old_group,
    new.comparison_group as new_group
from ({{old}}) as old
full outer join ({{new}}) as new using (board, time_window, category, model)
order by
    category != '{ALL}', board, category, time_window != '{DEFAULT_WINDOW}', time_window,
    new_rank nulls last, old_rank, model
"""


@dataclass(frozen=True)
class View:
    """Which leaderboards to show. None is every window, or every category."""

    window: str | None = None
    category: str | None = None
    with_unmoved: bool = False

    def check(self, marts: Marts, categories_query: str, windows: Collection[str]) -> None:
        """Refuse a window or category that is not among these."""
        categories = marts.column(
            f"select '{ALL}' union select category from ({categories_query}) order by 1"
        )
        if self.window not in (None, *windows):
            raise unknown_name("window", str(self.window), list(windows))
        is_suite = any(each.startswith(f"{self.category}:") for each in categories)
        if self.category not in (None, *categories) and not is_suite:
            raise unknown_name("category", str(self.category), categories)

    def holds(self, row: Row) -> bool:
        """A suite holds its metrics too."""
        return self.window in (None, row["time_window"]) and (
            self.category in (None, row["category"])
            or (row["board"] == METRICS and row["category"].startswith(f"{self.category}:"))
        )


@dataclass(frozen=True)
class Movements:
    rows: Rows
    outcome: str  # in words
    seen: list[Row]  # every place in view, moved or not


def compare_leaderboards(marts: Marts, old_query: str, new_query: str, view: View) -> Movements:
    """Each query gives the columns of `marts.leaderboard_history`, and `grade`."""
    sides = marts.dicts(_BOTH_SIDES.format(old=old_query, new=new_query))
    every = [row | _differences(row) for row in _within_groups(join_renamed(sides))]
    seen = [row for row in every if view.holds(row)]
    moved = [row for row in seen if has_moved(row)]
    sentences = [_outcome(seen, moved), *_renames(seen), *_ranked_apart(seen)]
    if elsewhere := sum(map(has_moved, every)) - len(moved):
        sentences.append(f"Moves in other windows or categories: {elsewhere:,}.")
    shown = seen if view.with_unmoved else moved
    return Movements(Rows.from_dicts(shown, _COLUMNS), " ".join(sentences), seen)


def _within_groups(rows: list[Row]) -> Iterator[Row]:
    """Rank both sides within the new groups, as passing a model of another group is no move.

    A model that has left is ranked with those that it was ranked with before.
    """
    for _, place in groupby(rows, _place):
        board = list(place)
        became = {row["old_group"]: row["new_group"] for row in board[::-1] if all(_groups(row))}
        is_parted = any(group and group > 1 for row in board for group in _groups(row))
        groups = defaultdict(list)
        for row in board:
            number = row["new_group"] or became.get(row["old_group"])
            groups[number if is_parted else 1].append(row)
        for number in sorted(groups, key=lambda each: each or math.inf):
            old, new = (_ranks_among(groups[number], side) for side in ("old_rank", "new_rank"))
            for row, before, after in zip(groups[number], old, new, strict=True):
                ranks = {"old_group_rank": before, "new_group_rank": after}
                yield row | ranks | {"comparison_group": number, "is_parted": is_parted}


def _ranks_among(rows: list[Row], column: str) -> list[int | None]:
    ranks = sorted(row[column] for row in rows if row[column])
    return [row[column] and 1 + bisect_left(ranks, row[column]) for row in rows]


def _differences(row: Row) -> Row:
    def less(first: str, second: str) -> Any:
        return None if row[first] is None or row[second] is None else row[first] - row[second]

    risen, gained = less("old_group_rank", "new_group_rank"), less("new_score", "old_score")
    # Scores are compared at nine places, as ranks compare them, and small ones at nine digits.
    is_rescored = row["old_score"] != row["new_score"] and (
        gained is None or abs(gained) >= 1e-9 * (min(1, abs(row["old_score"])) or 1)
    )
    changes = {
        "entered": row["old_model"] is None,
        row.get("became", "left"): row["new_model"] is None,
        "ranked": row["old_rank"] is None and row["new_rank"] is not None,
        "unranked": row["new_rank"] is None and row["old_rank"] is not None,
        "rose" if (risen or 0) > 0 else "fell": risen,
        "regraded": row["old_grade"] != row["new_grade"],
        RESCORED: is_rescored,
        RENAMED: row["old_model"] != row["new_model"],
    }
    change = next((name for name, holds in changes.items() if holds), UNCHANGED)
    return {"change": change, "rank_change": less("old_rank", "new_rank"), "score_change": gained}


def has_moved(row: Row) -> bool:
    return row["change"] not in (RENAMED, RESCORED, UNCHANGED)


def _renames(seen: list[Row]) -> list[str]:
    renames = {
        f"{row['old_model']} is now {row['model']}"
        for row in seen
        if row["old_model"] not in (None, row["model"])
    }
    return [f"A new name is no move: {in_words(sorted(renames))}."] if renames else []


def _ranked_apart(seen: list[Row]) -> list[str]:
    boards = sorted({row["board"] for row in seen if row["is_parted"]})
    return [f"On {in_words(boards)}, each comparison group is ranked apart."] if boards else []


def _outcome(seen: list[Row], moved: list[Row]) -> str:
    if not seen:
        return "These leaderboards are empty, before and after."
    counts = Counter(row["change"] for row in seen)
    if not moved and not counts[RESCORED]:
        return "Nothing moves: every leaderboard rank and score is the same."
    lead = f"Moves: {len(moved):,} of {len(seen):,} places." if moved else "No rank moves."
    if not counts[RESCORED]:
        return lead
    return f"{lead} Scores that change with no move: {counts[RESCORED]:,}; --all shows them."
