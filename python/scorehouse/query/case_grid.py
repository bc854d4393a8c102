"""Sets a metric's cases against the systems that ran them, worst case first."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from scorehouse.query.groups import Row
from scorehouse.query.items import in_window, items_query
from scorehouse.query.leaderboard import ALL_TIME, METRICS
from scorehouse.records.case import PASS
from scorehouse.store.connection import literal
from scorehouse.store.marts import Marts

_SHEETS = f"""
select suite_id, metric, category, definitions.direction, is_rate,
    list(model order by final_rank, model) as models,
    list(run_id order by final_rank, model) as run_ids
from marts.metric_leaderboard inner join marts.metric_definitions as definitions
    using (suite_id, metric)
where time_window = '{ALL_TIME}' and not is_group
group by suite_id, metric, category, definitions.direction, is_rate
order by metric = '{PASS}', sum(item_count) desc, suite_id, metric
"""

# Only a rate passes or fails. On any other metric, systems disagree by half its range or more.
_CELLS = """
select
    item_id, min(tags), any_value(finding),
    bool_or(has_failed) != bool_and(has_failed)
        or coalesce(max(standing) - min(standing) >= 0.5, false),
    list((model, score, standing, has_failed) order by model),
    count(*) over ()
from ({items})
left join (
    select case_id as item_id, finding from marts.case_health
    where suite_id = {suite} and metric = {metric}
) using (item_id)
group by item_id
order by round(avg(coalesce(standing, 0)), 9), item_id
limit {most:d}
"""


class Result(NamedTuple):
    score: float | None
    standing: float | None  # from 0 for the worst value to 1 for the best
    has_failed: bool


class Case(NamedTuple):
    case_id: str
    tags: str | None
    finding: str | None  # of `marts.case_health`
    is_disputed: bool
    results: dict[str, Result]


@dataclass(frozen=True)
class Grid:
    cases: list[Case]
    total: int


def list_grids(marts: Marts) -> list[Row]:
    """Return each suite and metric, largest first but `pass` last, with its systems by rank."""
    return marts.dicts(_SHEETS)


def read_grid(marts: Marts, suite_id: str, metric: str, most: int) -> Grid:
    names = {"suite": literal(suite_id), "metric": literal(metric)}
    among = f"category = {names['suite']} and metric = {names['metric']}"
    items = items_query(METRICS, in_window(ALL_TIME), among)
    rows = marts.rows(_CELLS.format(items=items, most=most, **names)).values
    cases = [
        Case(case_id, tags, finding, is_disputed, {model: Result(*own) for model, *own in results})
        for case_id, tags, finding, is_disputed, results, _ in rows
    ]
    return Grid(cases, rows[0][-1] if rows else 0)
