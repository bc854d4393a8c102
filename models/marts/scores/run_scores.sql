-- Grain: one row per run and model. Each task counts once, however many cases and rates it has.
with suites as (
    select
        scores.*,
        parts.part_id,
        parts.share,
        cast(parts.suite_weight as double) as weight
    from {{ ref('suite_scores') }} as scores
    inner join {{ ref('int_run_suites') }} as parts
        on {{ same('scores', 'parts', ['run_id', 'model', 'suite_id']) }}
),

-- As shares of the heaviest, weights of any size add up exactly.
weighed as (
    select
        *,
        share * {{ ratio('weight', 'max(weight) over (partition by run_id, model)') }} as pull
    from suites
),

means as (
    select
        run_id,
        model,
        count(distinct part_id) as suite_count,
        {{ ratio(exact_sum('suite_score * pull'), exact_sum('pull')) }} as weighted_run_score,
        {{ exact_sum('graded_score * share') }} / count(distinct part_id) as graded_score
    from weighed
    group by run_id, model
),

parts as (
    select totals.*, runs.missing_count, runs.run_at
    from {{ ref('int_run_totals') }} as totals
    inner join {{ ref('int_runs') }} as runs
        on {{ same('totals', 'runs', ['board', 'category', 'model', 'run_id']) }}
    where runs.stratum is not null
),

runs as (
    select
        run_id,
        model,
        score_interval({{ collect_draws() }}, true, 0e0, 1e0) as estimate,
        {{ total_of('n') }} as case_count,
        {{ total_of('missing_count') }} as error_count,
        max(run_at) as recorded_at
    from parts
    group by run_id, model
)

select
    runs.run_id,
    runs.model,
    means.suite_count,
    runs.estimate.estimate as run_score,
    means.weighted_run_score,
    means.graded_score,
    {{ interval_columns('runs.estimate') }},
    runs.case_count,
    runs.error_count,
    runs.recorded_at
from runs
inner join means on {{ same('runs', 'means', ['run_id', 'model']) }}
