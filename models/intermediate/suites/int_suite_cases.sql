{{ config(materialized='view') }}
-- Grain: one row per run, model, suite and case on the suites board.
-- The rates of named runs stand there too, with errors as 0, unless the run has verdicts of its
-- own.
select
    run_id,
    model,
    suite_id,
    case_id,
    case_score,
    graded_score,
    attempt_count,
    error_count,
    timed_count,
    timely_count,
    recorded_at,
    end_count,
    cluster_id,
    tags,
    suite_id as recorded_suite_id,
    'pass' as recorded_metric
from {{ ref('int_case_scores') }}

union all

select
    items.run_id,
    items.model,
    metrics.suite_name as suite_id,
    items.case_id,
    {{ suite_score('items') }} as case_score,
    {{ suite_score('items') }} as graded_score,
    items.attempt_count,
    items.attempt_count - items.value_count as error_count,
    items.timed_count,
    items.timely_count,
    items.recorded_at,
    items.end_count + items.attempt_count - items.value_count as end_count,
    items.cluster_id,
    items.tags,
    items.suite_id as recorded_suite_id,
    items.metric as recorded_metric
from {{ ref('int_item_values') }} as items
{{ join_suite_rates('items', ref('int_metrics')) }}
