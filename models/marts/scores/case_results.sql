{{ config(materialized='view') }}
-- Grain: one row per run, model, suite, case and attempt.
-- An attempt's cost stands on the first of its rates only, so that a sum counts it once.
with rates as (
    select
        attempts.*,
        metrics.suite_name,
        attempts.metric = min(attempts.metric) over (
            partition by
                attempts.run_id, attempts.model,
                attempts.suite_id, attempts.case_id, attempts.attempt
        ) as is_first
    from {{ ref('int_values') }} as attempts
    {{ join_suite_rates('attempts', ref('int_metrics')) }}
),

attempts as (
    select
        run_id, model, suite_id, suite_id as recorded_suite_id, case_id, attempt, classification,
        cast(accuracy as double) as accuracy, credit, true as is_case, true as is_first,
        recorded_at, source_file, line, coalesce(grader, '(none)') as grader
    from {{ ref('int_attempts') }}

    union all

    select
        rates.run_id,
        rates.model,
        rates.suite_name as suite_id,
        rates.suite_id as recorded_suite_id,
        rates.case_id,
        rates.attempt,
        rates.classification,
        coalesce(rates.value, 0e0) as accuracy,
        cast(coalesce(rates.value, 0e0) as decimal(7, 6)) as credit,
        false as is_case,
        rates.is_first,
        rates.recorded_at,
        grades.source_file,
        grades.line,
        '(none)' as grader
    from rates
    inner join {{ ref('int_grades') }} as grades on rates.record_no = grades.record_no
)

select
    attempts.run_id,
    attempts.model,
    attempts.suite_id,
    attempts.case_id,
    attempts.attempt,
    attempts.classification,
    attempts.accuracy,
    attempts.credit,
    case when attempts.is_first then costs.cost_usd end as cost_usd,
    costs.latency_ms,
    attempts.recorded_at,
    attempts.source_file,
    attempts.line,
    attempts.grader,
    attempts.recorded_suite_id,
    attempts.is_case,
    attempts.is_first
from attempts
left join {{ ref('int_attempt_costs') }} as costs
    on
        {{ same('attempts', 'costs', ['run_id', 'model', 'case_id', 'attempt']) }}
        and attempts.recorded_suite_id = costs.suite_id
        and costs.rolling_at is null
