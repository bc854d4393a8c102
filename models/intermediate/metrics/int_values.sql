{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per run, model, suite, metric, case and attempt: the mean of its graders.
with attempts as (
    select
        run_id,
        model,
        suite_id,
        metric,
        case_id,
        attempt,
        rolling_at,
        has_cases,
        {{ ordered_mean('value') }} as value,
        count(*) - count(value) as missing_count,
        min(value) as lowest,
        max(value) as highest,
        {{ count_where("direction = 'higher'") }} > 0 as is_said_higher,
        {{ count_where("direction = 'lower'") }} > 0 as is_said_lower,
        max(latency_ms) as latency_ms,
        min(cluster_id) as cluster_id,
        max(recorded_at) as recorded_at,
        min(record_no) as record_no
    from {{ ref('int_grades') }}
    where {{ in_batch() }} and is_counted
    group by run_id, model, suite_id, metric, case_id, attempt, rolling_at, has_cases
)

select
    *,
    case when value > 0.5 then 'pass' when value <= 0.5 then 'fail' else 'error' end
        as classification
from attempts
