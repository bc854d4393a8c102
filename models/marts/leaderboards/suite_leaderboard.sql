-- Grain: one row per time window, suite and model.
-- `(all)` is the mean over suites. There, a model that lacks a suite ranks after those with all.
with standing as (
    select * from {{ ref('int_standing_runs') }}
),

suite_counts as (
    select time_window, count(distinct suite_id) as suite_count
    from standing
    group by time_window
),

totals as (
    select
        standing.time_window,
        {{ slice_category('standing.suite_id') }} as suite_id,
        standing.model,
        {{ exact_mean('standing.suite_score') }} as score,
        count(*) as suite_count,
        not bool_or(slices.is_pooled) or count(*) = max(suite_counts.suite_count) as is_complete,
        {{ suites_interval() }} as estimate,
        {{ exact_mean('standing.graded_score') }} as graded_score,
        {{ total_of('standing.case_count') }} as case_count,
        {{ total_of('standing.error_count') }} as error_count,
        case when count(distinct standing.run_id) = 1 then max(standing.run_id) end as run_id
    from standing
    inner join {{ ref('int_slices') }} as slices on standing.time_window = slices.time_window
    inner join suite_counts on standing.time_window = suite_counts.time_window
    group by 1, 2, 3
),

ranked as (
    select *, {{ rank_by('score', 'suite_id', first_by='is_complete') }} as final_rank from totals
)

select
    ranked.time_window,
    ranked.suite_id,
    ranked.model,
    ranked.score,
    ranked.suite_count,
    ranked.is_complete,
    ranked.final_rank,
    {{ interval_columns('ranked.estimate') }},
    {{ rank_range('ranked.final_rank', 'ranges') }},
    ranked.graded_score,
    ranked.case_count,
    ranked.error_count,
    ranked.run_id,
    spending.mean_cost_usd,
    spending.p50_latency_ms,
    spending.p95_latency_ms
from ranked
left join {{ ref('int_rank_ranges') }} as ranges
    on
        ranges.board = 'suites'
        and ranked.suite_id = ranges.category
        and {{ same('ranked', 'ranges', ['time_window', 'model']) }}
left join {{ ref('int_suite_spending') }} as spending
    on {{ same('ranked', 'spending', ['time_window', 'suite_id', 'model']) }}
