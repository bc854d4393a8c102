{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per run, model, suite, metric and case: the mean of its attempts that have a
-- value.
with items as (
    select
        attempts.run_id,
        attempts.model,
        attempts.suite_id,
        attempts.metric,
        attempts.case_id,
        attempts.rolling_at,
        attempts.has_cases,
        {{ ordered_mean('attempts.value') }} as score,
        count(*) as attempt_count,
        count(attempts.value) as value_count,
        {{ total_of('attempts.missing_count') }} as missing_count,
        {{ count_where('attempts.value in (-1, 0, 1)') }} as end_count,
        min(attempts.lowest) as lowest,
        max(attempts.highest) as highest,
        bool_or(attempts.is_said_higher) as is_said_higher,
        bool_or(attempts.is_said_lower) as is_said_lower,
        count(attempts.latency_ms) as timed_count,
        {{ count_where('attempts.latency_ms <= settings.latency_budget_ms') }} as timely_count,
        min(attempts.cluster_id) as cluster_id,
        max(attempts.recorded_at) as recorded_at
    from {{ ref('int_values') }} as attempts
    cross join {{ ref('stg_settings') }} as settings
    where {{ in_batch() }}
    group by 1, 2, 3, 4, 5, 6, 7
),

tagged as (
    select * from {{ ref('int_case_tags') }}
    where {{ in_batch() }}
)

select items.*, tagged.tags
from items
left join tagged on {{ same('items', 'tagged', ['run_id', 'model', 'suite_id', 'case_id']) }}
