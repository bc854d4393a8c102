"""The items of named runs: the one place from which `gate`, and `compare` of runs, read them."""

from __future__ import annotations

PASS = "pass"  # the metric that a suite's cases make

# `marts.item_scores` cannot serve. The gate sets errors apart from failures, and that mart neither
# counts them nor has a row for an item that had nothing else.
_ITEMS = """
select
    run_id, model, suite_id, 'pass' as metric, suite_id || ':pass' as category,
    suite_id as suite_name, true as is_case, case_id, cluster_id,
    'higher' as direction, true as is_share, 0e0 as lowest, 1e0 as highest,
    attempt_count, error_count, end_count - error_count as end_count,
    case_score * (attempt_count / nullif(attempt_count - error_count, 0)) as mean
from intermediate.int_case_scores
where {runs}
union all
select
    run_id, model, suite_id, metric, category,
    if(has_cases, null, suite_name), false, case_id, cluster_id,
    direction, shares_from is not null,
    coalesce(shares_from, scale_min, metrics.lowest),
    coalesce(shares_from + 1, scale_max, metrics.highest),
    attempt_count, attempt_count - value_count, end_count, score
from intermediate.int_item_values
inner join intermediate.int_metrics as metrics using (suite_id, metric)
where {runs}
"""


def items_of(runs: str) -> str:
    """Return a query with a row for each run, system, suite, metric and case.

    `runs` is a condition on `run_id` and `model`. `mean` and `end_count` are of the attempts that
    ran. `suite_name` is the row's name on the suites board, and null if it does not stand there.
    """
    return _ITEMS.format(runs=runs)
