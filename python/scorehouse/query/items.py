"""The SQL that reads items and their attempts, for whatever lists cases."""

from __future__ import annotations

from scorehouse.query.leaderboard import METRICS
from scorehouse.query.macros import renderer
from scorehouse.records.case import PASS
from scorehouse.store.connection import literal

# Where a value stands, from 0 for the worst to 1 for the best, so that metrics can be sorted
# together.
_STANDING = "if(worst = best and {0} is not null, 1, ({0} - worst) / (best - worst))"

# Each attempt's value on each metric.
GRADES = f"""
select
    '{METRICS}' as board, suite_id as category, model, run_id, case_id as item_id, attempt,
    rolling_at, metric, value, {_STANDING.format("value")} as standing,
    if(is_rate or value is null, classification, null) as outcome
from intermediate.int_values inner join marts.metric_definitions using (suite_id, metric)
union all
select '{METRICS}', suite_id, model, run_id, case_id, attempt, null, '{PASS}', accuracy, accuracy,
    classification
from marts.case_results where is_case
union all
select 'suites', suite_id, model, run_id, case_id, attempt, null, '{PASS}', accuracy, accuracy,
    classification
from marts.case_results
"""

# `marts.item_scores` has no row for an item that had only errors, and those are the worst of all.
_ITEMS = f"""
with named as (
    select items.* replace (coalesce(metrics.suite_id, items.category) as category),
        coalesce(metrics.metric, '(none)') as metric, value_count as attempt_count,
        coalesce(if(is_rolling, recorded_at, null), '-infinity') as moment, worst, best
    from intermediate.int_item_scores as items
    left join marts.metric_definitions as metrics
        on board = '{METRICS}' and items.category = metrics.category
    where board = {{board}} and is_listed and is_group is not true
),
failures as (
    select distinct category, if(board = '{METRICS}', metric, '(none)') as metric, model, run_id,
        item_id, coalesce(rolling_at, '-infinity') as moment, true as has_failed
    from ({GRADES})
    where board = {{board}} and {{among}} and outcome != '{PASS}'
),
items as (
    select
        board, category, metric, model, run_id, item_id, task_id, worst, best,
        {{mean_score}} as score, sum(attempt_count) as attempt_count, min(tags) as tags,
        count(has_failed) > 0 as has_failed
    from (from named where {{among}} and {{here}})
    left join failures using (category, metric, model, run_id, item_id, moment)
    group by all
)
select
    * exclude (worst, best),
    if(board = '{METRICS}', {_STANDING.format("score")}, score) as standing
from items
"""


def items_query(board: str, here: str, among: str = "true") -> str:
    """Return the query for each item's score and standing, and whether an attempt failed.

    `here` is a condition on the columns of `marts.item_scores`, or one from `in_window`.
    `among` is one on the category and metric alone, and spares reading the others' attempts.
    """
    return _ITEMS.format(board=literal(board), here=here, among=among, mean_score=mean_score())


def mean_score() -> str:
    """Return what joins rows of `marts.item_scores`: an item's times, or a task's evaluations."""
    return renderer("arithmetic", "engines")("{{ ordered_mean('score', 'attempt_count') }}")


def in_window(window: str) -> str:
    number = f"(select window_no from policy.time_windows where time_window = {literal(window)})"
    return f"{number} between first_window_no and last_window_no"
