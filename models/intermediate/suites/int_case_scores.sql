{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per run, model, suite and case: the mean of its attempts.
with cases as (
    select
        attempts.run_id,
        attempts.model,
        attempts.suite_id,
        attempts.case_id,
        {{ ratio('sum(attempts.accuracy)', 'count(*)') }} as case_score,
        {{ ratio('sum(attempts.credit)', 'count(*)') }} as graded_score,
        count(*) as attempt_count,
        {{ count_where("attempts.classification = 'error'") }} as error_count,
        count(attempts.latency_ms) as timed_count,
        {{ count_where('attempts.latency_ms <= settings.latency_budget_ms') }} as timely_count,
        max(attempts.recorded_at) as recorded_at,
        {{ count_where('attempts.accuracy in (0, 1)') }} as end_count,
        min(attempts.cluster_id) as cluster_id
    from {{ ref('int_attempts') }} as attempts
    cross join {{ ref('stg_settings') }} as settings
    where {{ in_batch() }}
    group by attempts.run_id, attempts.model, attempts.suite_id, attempts.case_id
),

tagged as (
    select * from {{ ref('int_case_tags') }}
    where {{ in_batch() }}
)

select cases.*, tagged.tags
from cases
left join tagged on {{ same('cases', 'tagged', ['run_id', 'model', 'suite_id', 'case_id']) }}
