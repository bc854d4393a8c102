{{ config(meta={'scope': 'window', 'kind': 'case'}) }}
-- Grain: one row per time window, suite (or all suites) and model, over the standing attempts.
select
    standing.time_window,
    {{ slice_category('standing.suite_id') }} as suite_id,
    standing.model,
    {{ ratio('sum(attempts.cost_usd)', 'count(attempts.cost_usd)') }} as mean_cost_usd,
    {{ percentile('attempts.latency_ms', 0.5) }} as p50_latency_ms,
    {{ percentile('attempts.latency_ms', 0.95) }} as p95_latency_ms
from {{ ref('case_results') }} as attempts
inner join {{ ref('int_standing_runs') }} as standing
    on {{ same('attempts', 'standing', ['run_id', 'model', 'suite_id']) }}
inner join {{ ref('int_slices') }} as slices on standing.time_window = slices.time_window
where attempts.cost_usd is not null or attempts.latency_ms is not null
group by 1, 2, 3
