{{ config(meta={'scope': 'run', 'kind': 'case'}) }}
-- Grain: one row per run, model and suite.
with totals as (
    select
        run_id,
        model,
        suite_id,
        count(*) as case_count,
        {{ total_of('attempt_count') }} as attempt_count,
        {{ total_of('error_count') }} as error_count,
        {{ exact_sum('case_score') }} as score_total,
        {{ exact_sum('case_score * case_score') }} as score_squares,
        count(*) as graded_count,
        {{ exact_sum('graded_score') }} as graded_total,
        {{ exact_sum('graded_score * graded_score') }} as graded_squares,
        {{ ratio('sum(timely_count)', 'sum(timed_count)') }} as latency_score,
        max(recorded_at) as recorded_at
    from {{ ref('case_scores') }}
    where {{ in_batch() }}
    group by run_id, model, suite_id
),

estimated as (
    select
        *,
        {{ suites_interval() }} as estimate,
        {{ interval_of('graded', 0, 1) }} as graded
    from totals
    group by
        run_id, model, suite_id, case_count, attempt_count, error_count, score_total, score_squares,
        graded_count, graded_total, graded_squares, latency_score, recorded_at
)

select
    run_id,
    model,
    suite_id,
    case_count,
    error_count,
    score_total / case_count as suite_score,
    graded_total / case_count as graded_score,
    latency_score,
    {{ interval_columns('estimated.estimate') }},
    estimated.graded.std_error as graded_std_error,
    attempt_count,
    score_total,
    score_squares,
    recorded_at
from estimated
