"""Works leaderboards out again for each slice of their items, whatever the tag."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from scorehouse.query.board_models import SCHEMA, BoardModels
from scorehouse.query.directions import SIGNS
from scorehouse.query.leaderboard import ALL, in_words
from scorehouse.query.slicing import Label, Slicing, read_tags
from scorehouse.stats.comparisons import as_one_family
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

Place = tuple[str, str, str]  # board, window and category

_IN_SCOPE = """
select items.* replace (coalesce(tags, '') as tags)
from intermediate.int_counted_items as items
inner join (values {places}) as places (board, time_window, category)
    on items.board = places.board
        and if(places.category = '{all}', true, items.category = places.category)
inner join policy.time_windows as windows using (time_window)
where windows.window_no between items.first_window_no and items.last_window_no and {models}
"""
# The models know windows and not tags, so each slice is handed to them as a window of its own.
_ITEMS = f"""
select * exclude (slice_no) replace (slice_no as first_window_no, slice_no as last_window_no)
from {SCHEMA}.in_scope inner join {SCHEMA}.members using (tags)
"""
_WINDOWS = f"select distinct slice_no as time_window, slice_no as window_no from {SCHEMA}.members"
_TESTS = f"""
select pairs.rowid as pair, board, category, p_value, difference, direction
from {SCHEMA}.int_comparisons as pairs
inner join (select distinct board, category, direction from {SCHEMA}.int_standings)
    using (board, category)
where comparison_group is not null
order by board, category
"""
_ITEM = "board, category, coalesce(task_id, item_id) as item"
_IS_DISPUTED = f"""
select 1
from (
    select {_ITEM}, first_window_no, count(distinct model) as inside
    from {SCHEMA}.int_counted_items group by all
)
inner join (select {_ITEM}, count(distinct model) as held from {SCHEMA}.in_scope group by all)
    using (board, category, item)
where inside < held
limit 1
"""
_DISPUTED = (
    "Some items are tagged differently for different systems. Each system's own tags decide its "
    "slices, and a pair is tested on the items that both have there."
)


@dataclass(frozen=True)
class SlicedBoards:
    """`leaderboards` and `comparisons` are shaped like those marts, with no runs or costs.

    Their `time_window` is the slice's place in `labels`.
    """

    labels: list[Label]
    remarks: list[str]
    leaderboards: str = f"{SCHEMA}.leaderboards"
    comparisons: str = f"{SCHEMA}.int_comparisons"
    item_scores: str = (
        f"(from marts.item_scores where coalesce(tags, '') in (select tags from {SCHEMA}.members))"
    )


def slice_boards(
    marts: Marts, places: Collection[Place], slicing: Slicing, only: Collection[str] = ()
) -> SlicedBoards:
    """No two places may hold one item. `only` names the models, if not all are wanted."""
    models = BoardModels(marts.connection)
    scope = _IN_SCOPE.format(
        places=", ".join(f"({', '.join(map(literal, place))})" for place in places),
        all=ALL,
        models=f"model in ({', '.join(map(literal, only))})" if only else "true",
    )
    models.make("in_scope", scope)
    texts = marts.column(f"select distinct tags from {SCHEMA}.in_scope")
    items = [(read_tags(text),) for text in texts]
    windows = in_words(sorted({window for _, window, _ in places}), "or")
    slicing.check(items, f"counted here in the window {windows}")

    own = [slicing.labels(*sides) for sides in items]
    labels = slicing.in_order(label for each in own for label in each)
    numbers = {label: number for number, label in enumerate(labels)}
    members = {
        "tags": [text for text, each in zip(texts, own, strict=True) for _ in each],
        "slice_no": [numbers[label] for each in own for label in each],
    }
    models.make("members", _registered(marts, members))
    models.make("int_counted_items", _ITEMS)
    models.make("stg_time_windows", _WINDOWS)
    models.make("int_runs", "from intermediate.int_runs limit 0")
    models.make("int_spending", "from intermediate.int_spending limit 0")
    models.run(("int_totals", "int_pair_totals", "int_groups", "int_standings", "int_comparisons"))
    if slicing.by:
        _correct_across_slices(marts)
    models.run(("leaderboards",))
    disputed = [_DISPUTED] if marts.column(_IS_DISPUTED) else []
    return SlicedBoards(labels, slicing.remarks(items) + disputed)


def _correct_across_slices(marts: Marts) -> None:
    """Make all the pairs in all the slices of one leaderboard one family."""
    tests = marts.connection.sql(_TESTS).to_arrow_table()
    pair, board, category, p_value, difference, direction = (
        column.to_numpy() for column in tests.columns
    )
    if not len(pair):
        return
    lead = difference * np.array([SIGNS[each] for each in direction])
    starts = 1 + np.flatnonzero((board[1:] != board[:-1]) | (category[1:] != category[:-1]))
    families = map(as_one_family, np.split(p_value, starts), np.split(lead, starts))
    p_adjusted, verdict = map(np.concatenate, zip(*families, strict=True))
    found = {"pair": pair, "p": pa.array(p_adjusted, from_pandas=True), "outcome": verdict}
    marts.connection.execute(
        f"update {SCHEMA}.int_comparisons as pairs set p_adjusted = p, verdict = outcome "
        f"{_registered(marts, found)} where pairs.rowid = pair"
    )


def _registered(marts: Marts, columns: dict[str, Any]) -> str:
    marts.connection.register("given", pa.table(columns))
    return "from given"
