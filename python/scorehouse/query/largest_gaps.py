"""Finds the shared items on which two systems differ most."""

from __future__ import annotations

from typing import Any

from scorehouse.query.items import mean_score
from scorehouse.query.leaderboard import ALL
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

MOST_DIFFERENCES = 5

# Evaluations meet by their task. An item's id is its own only within its suite, where it has one.
_LARGEST = """
with items as (
    select
        model,
        metric,
        if(board in ('suites', 'metrics'), category, null) as suite_id,
        coalesce(task_id, item_id) as item,
        task_id is null as is_item,
        {mean_score} as score
    from {items}
    where board = {board} and {category} in (category, {all}) and {time_window} in time_windows
        and model in ({model_a}, {model_b})
    group by all
),
gaps as (
    select
        a.metric, a.suite_id, a.item, a.score as score_a, b.score as score_b,
        if({board} = 'metrics', abs(a.score - b.score), round(abs(a.score - b.score), 9)) as gap
    from items as a
    inner join items as b
        on (a.metric, a.item, a.is_item) = (b.metric, b.item, b.is_item)
            and a.suite_id is not distinct from b.suite_id
    where a.model = {model_a} and b.model = {model_b}
)
select * exclude (gap)
from gaps
where gap > 1e-15 * abs(score_a)
qualify row_number() over (
    partition by metric, if({board} = 'metrics', suite_id, null) order by gap desc, suite_id, item
) <= {most}
order by gap desc, suite_id, item
"""


def largest_gaps(
    marts: Marts, place: tuple[str, str, str], a: str, b: str, items: str = "marts.item_scores"
) -> list[tuple[tuple[str, str], dict[str, Any]]]:
    """Return each with its suite and metric. `place` is a board, a window and a category."""
    query = _LARGEST.format(
        **quoted_place(place, a, b), items=items, mean_score=mean_score(), most=MOST_DIFFERENCES
    )
    return [((row["suite_id"], row.pop("metric")), row) for row in marts.dicts(query)]


def quoted_place(place: tuple[str, str, str], a: str, b: str) -> dict[str, str]:
    names = ("board", "time_window", "category", "model_a", "model_b", "all")
    return dict(zip(names, map(literal, (*place, a, b, ALL)), strict=True))
