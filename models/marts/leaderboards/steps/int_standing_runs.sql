{{ config(meta={'scope': 'window', 'kind': 'case'}) }}
-- Grain: one row per time window, suite and model: the run that stands for it.
-- That is its latest run there, passing over one much smaller than its largest: a smoke test.
with runs as (
    select
        scores.run_id,
        scores.model,
        scores.recorded_at,
        bands.band
    from {{ ref('run_scores') }} as scores
    inner join {{ source('policy', 'time_windows') }} as bands
        on {{ in_band('scores.recorded_at') }}
),

candidates as (
    select
        windows.time_window,
        suites.suite_id,
        suites.model,
        suites.run_id,
        runs.recorded_at,
        suites.case_count,
        suites.error_count,
        suites.suite_score,
        suites.graded_score,
        suites.score_total,
        suites.score_squares,
        max(suites.case_count) over (
            partition by windows.time_window, suites.suite_id, suites.model
        ) as largest_count
    from {{ ref('suite_scores') }} as suites
    inner join runs on {{ same('suites', 'runs', ['run_id', 'model']) }}
    inner join {{ source('policy', 'time_windows') }} as windows on runs.band <= windows.band
)

select
    candidates.time_window,
    candidates.suite_id,
    candidates.model,
    candidates.run_id,
    candidates.recorded_at,
    candidates.case_count,
    candidates.error_count,
    candidates.suite_score,
    candidates.graded_score,
    candidates.score_total,
    candidates.score_squares
from candidates
cross join {{ source('policy', 'settings') }} as settings
where candidates.case_count >= settings.min_run_share * candidates.largest_count
qualify
    row_number() over (
        partition by candidates.time_window, candidates.suite_id, candidates.model
        order by candidates.recorded_at desc nulls last, candidates.run_id desc
    ) = 1
