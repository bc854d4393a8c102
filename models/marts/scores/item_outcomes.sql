{{ config(materialized='view') }}
-- Grain: one row per named run, model, suite, metric and case, with errors kept apart from values.
with items as (
    select
        run_id, model, suite_id, 'pass' as metric, case_id, true as is_case,
        suite_id || ':pass' as category, 'higher' as direction, true as is_share,
        0e0 as lowest, 1e0 as highest,
        case_score * (attempt_count / nullif(attempt_count - error_count, 0)) as mean_value,
        case_score as metric_score, case_score as suite_score,
        attempt_count, error_count, end_count - error_count as end_count, cluster_id, tags
    from {{ ref('int_case_scores') }}

    union all

    select
        items.run_id, items.model, items.suite_id, items.metric, items.case_id, false as is_case,
        metrics.category, metrics.direction, metrics.shares_from is not null as is_share,
        coalesce(metrics.shares_from, metrics.scale_min, metrics.lowest) as lowest,
        coalesce(metrics.shares_from + 1, metrics.scale_max, metrics.highest) as highest,
        items.score as mean_value,
        items.score as metric_score, {{ suite_score('items') }} as suite_score,
        items.attempt_count, items.attempt_count - items.value_count as error_count,
        items.end_count, items.cluster_id, items.tags
    from {{ ref('int_item_values') }} as items
    inner join {{ ref('int_metrics') }} as metrics
        on {{ same('items', 'metrics', ['suite_id', 'metric']) }}
    where items.run_id != '(none)'
)

select
    items.*,
    suites.suite_id as suite_name,
    suites.task_id,
    suites.part_id,
    suites.case_weight
from items
left join {{ ref('int_run_suites') }} as suites
    on
        {{ same('items', 'suites', ['run_id', 'model']) }}
        and items.suite_id = suites.recorded_suite_id
        and items.metric = suites.recorded_metric
