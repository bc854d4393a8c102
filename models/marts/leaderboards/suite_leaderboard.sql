-- Grain: one row per time window, suite and model. `(all)` is the mean over suites.
with parts as (
    select
        parts.part_category as part,
        parts.suite_id,
        parts.model,
        parts.run_id,
        parts.share,
        suites.graded_score
    from {{ ref('int_run_suites') }} as parts
    inner join {{ ref('suite_scores') }} as suites
        on {{ same('parts', 'suites', ['run_id', 'model', 'suite_id']) }}
),

shares as (
    select model, run_id, suite_id as category, 1e0 as share, graded_score from parts
    union all
    select model, run_id, part as category, share, graded_score from parts
    where part != suite_id
),

runs as (
    select
        slices.time_window,
        {{ slice_category('runs.category') }} as category,
        runs.model,
        count(distinct runs.category) as suite_count,
        {{ exact_sum('shares.share * shares.graded_score') }} / count(distinct runs.category)
            as graded_score
    from {{ ref('int_runs') }} as runs
    inner join shares on {{ same('runs', 'shares', ['category', 'model', 'run_id']) }}
    inner join {{ slices(ref('stg_time_windows')) }} as slices
        on {{ counts_in('runs', 'slices') }} and {{ belongs_to('runs', 'slices') }}
    where runs.board = 'suites'
    group by 1, 2, 3
)

select
    board.time_window,
    board.category as suite_id,
    board.model,
    board.score,
    runs.suite_count,
    board.is_complete,
    board.final_rank,
    {{ uncertainty_columns('board') }},
    runs.graded_score,
    board.item_count as case_count,
    board.missing_count as error_count,
    board.run_id,
    board.mean_cost_usd,
    board.p50_latency_ms,
    board.p95_latency_ms,
    board.comparison_group,
    board.group_rank,
    board.is_finished
from {{ ref('leaderboards') }} as board
inner join runs on {{ same('board', 'runs', ['time_window', 'category', 'model']) }}
where board.board = 'suites'
