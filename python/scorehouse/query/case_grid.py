"""Sets a metric's cases against the systems that ran them, worst case first."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from scorehouse.query.cases_details import GRADES
from scorehouse.query.groups import Row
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

# `marts.item_scores` has no row for a case with no value, so the attempts list the cases.
# Only a rate passes or fails. On any other metric, systems disagree by half its range or more.
_CELLS = f"""
with attempted as (
    select model, run_id, item_id, avg(standing) as standing,
        coalesce(bool_or(outcome != '{PASS}'), false) as has_failed
    from ({GRADES}) as grades
    semi join (
        from marts.metric_leaderboard
        where time_window = '{ALL_TIME}' and suite_id = {{suite}} and metric = {{metric}}
    ) using (model, run_id)
    where {{here}} and coalesce(rolling_at <= (select as_of from policy.settings), true)
    group by all
),
scored as (
    select model, run_id, item_id, any_value(tags) as tags,
        if(count(*) = 1, min(score), weighted_avg(score, attempt_count)) as score
    from marts.item_scores
    where {{here}} and list_contains(time_windows, '{ALL_TIME}')
    group by all
)
select
    item_id, min(tags), any_value(finding),
    bool_or(has_failed) != bool_and(has_failed)
        or coalesce(max(standing) - min(standing) >= 0.5, false),
    list((model, score, standing, has_failed) order by model),
    count(*) over ()
from attempted
left join scored using (model, run_id, item_id)
left join (
    select case_id as item_id, finding from marts.case_health
    where suite_id = {{suite}} and metric = {{metric}}
) using (item_id)
group by item_id
order by round(avg(coalesce(standing, 0)), 9), item_id
limit {{most:d}}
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
    here = f"board = '{METRICS}' and category = {names['suite']} and metric = {names['metric']}"
    rows = marts.rows(_CELLS.format(here=here, most=most, **names)).values
    cases = [
        Case(case_id, tags, finding, is_disputed, {model: Result(*own) for model, *own in results})
        for case_id, tags, finding, is_disputed, results, _ in rows
    ]
    return Grid(cases, rows[0][-1] if rows else 0)
