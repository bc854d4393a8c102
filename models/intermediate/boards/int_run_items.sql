{{ config(materialized='view') }}
-- Grain: one row per board, category, model, run and item, on the boards where a run stands.
-- A category that starts with `(all)` is a part of that mean, and has no leaderboard of its own.
select
    'suites' as board,
    suite_id as category,
    model,
    run_id,
    case_id as item_id,
    null as rolling_at,
    case_score as score,
    1e0 as weight,
    attempt_count as value_count,
    end_count,
    error_count as missing_count,
    cluster_id,
    tags
from {{ ref('int_suite_cases') }}

union all

select
    'suites' as board,
    part_category as category,
    model,
    run_id,
    item_id,
    null as rolling_at,
    score,
    weight,
    attempt_count as value_count,
    end_count,
    error_count as missing_count,
    cluster_id,
    tags
from {{ ref('int_part_cases') }}

union all

select
    'metrics' as board,
    metrics.category,
    items.model,
    items.run_id,
    items.item_id,
    items.rolling_at,
    items.score,
    items.weight,
    items.value_count,
    items.end_count,
    items.missing_count,
    items.cluster_id,
    items.tags
from {{ ref('int_metric_items') }} as items
inner join {{ ref('int_metrics') }} as metrics
    on {{ same('items', 'metrics', ['suite_id', 'metric']) }}
