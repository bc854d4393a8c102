-- Until its first refresh, a warehouse of format version 1 still has the marts of that release.
-- These views, in memory and ahead of it in the search path, show it as the commands read it today.
create schema memory.audit;
create schema memory.intermediate;
create schema memory.marts;
create schema memory.policy;

create view memory.audit.problems as select *, false as is_resolved from scorehouse.audit.problems;

create view memory.marts.leaderboard_history as
select *, null::integer as comparison_group, null::integer as rank_worst
from scorehouse.marts.leaderboard_history;

create view memory.policy.time_windows as
select time_window, band as window_no, band_starts_at as starts_at from scorehouse.policy.time_windows;

create view memory.marts.item_scores as
with events as (
    select 'council' as board, category, model, event_id as item_id, null::text as task_id,
        recorded_at, normalized_borda as score
    from scorehouse.marts.council_results where vote_count > 0 and response_count > 1
    union all
    select 'rubric', category, model, event_id, null, recorded_at, mean_score
    from scorehouse.marts.council_results where score_count > 0
    union all
    select 'judge', skill, model, evaluation_id, task_id, recorded_at, final_score::double
    from scorehouse.marts.judge_scores
),
spans as (
    select band_starts_at, band_ends_at, oldest_time,
        list_sort(list(time_window) over (order by band desc)) as time_windows
    from scorehouse.policy.time_windows
),
standing as (
    select suite_id, model, run_id, list_sort(list(time_window)) as time_windows
    from scorehouse.marts.suite_leaderboard group by all
)
select board, category, '(none)' as metric, model, '(none)' as run_id, item_id, recorded_at, score,
    null::text as cluster_id, null::text as tags, task_id, time_windows, 1e0 as weight,
    1::bigint as attempt_count
from events
left join spans on coalesce(recorded_at, oldest_time) between band_starts_at and band_ends_at
union all
select 'suites', suite_id, '(none)', model, run_id, case_id, runs.recorded_at, case_score, null,
    null, null, time_windows, 1e0, attempt_count
from scorehouse.marts.case_scores
inner join scorehouse.marts.run_scores as runs using (run_id, model)
left join standing using (suite_id, model, run_id);

-- That release ranked all models together, so each of its boards is one group.
create view memory.marts.leaderboards as
with further as (
    select unnest(['council', 'rubric']) as board, time_window, category, model,
        mean_cost_usd, p50_latency_ms, p95_latency_ms, true as is_complete, 0 as missing_count,
        null::text as run_id
    from scorehouse.marts.council_leaderboard
    union all
    select 'suites', time_window, suite_id, model,
        mean_cost_usd, p50_latency_ms, p95_latency_ms, is_complete, error_count, run_id
    from scorehouse.marts.suite_leaderboard
    union all
    select 'judge', time_window, if(is_pooled, '(all)', skill), model, avg(cost_usd),
        quantile_cont(latency_ms, 0.5), quantile_cont(latency_ms, 0.95), true, 0, null
    from scorehouse.marts.judge_scores, scorehouse.policy.time_windows, scorehouse.policy.settings,
        (values (false), (true)) as slices (is_pooled)
    where coalesce(recorded_at, oldest_time) between band_starts_at and as_of
    group by all
)
select * replace (coalesce(is_complete, true) as is_complete, coalesce(missing_count, 0) as missing_count),
    1 as comparison_group, final_rank as group_rank, 'higher' as direction, true as is_finished
from scorehouse.marts.leaderboards left join further using (board, time_window, category, model);

create view memory.marts.model_comparisons as
select *, 1 as comparison_group from scorehouse.marts.model_comparisons;

-- It had no variants, no unfinished runs and no groups of suites.
create view memory.marts.runs as
select run_id, model, model as base_model, null::text as settings, recorded_at,
    null::bigint as load_order, true as is_finished,
    dense_rank() over (order by recorded_at desc nulls last, run_id desc) as age_rank
from scorehouse.marts.run_scores;

create view memory.marts.systems as
select model, model as base_model, '{}' as settings, max(recorded_at) as last_recorded_at, true as is_latest
from (
    select model, recorded_at from scorehouse.marts.council_results
    union all select model, recorded_at from scorehouse.marts.judge_scores
    union all select model, recorded_at from scorehouse.marts.run_scores
)
group by model;

create view memory.intermediate.int_run_suites as
select run_id, model, suite_id, suite_id as recorded_suite_id, 'pass' as recorded_metric,
    suite_id as task_id, suite_id as part_id,
    true as is_alone, suite_id as stratum, 1e0 as share, 1e0 as case_weight, 1 as rate_count,
    coalesce(weight, default_suite_weight) as suite_weight
from scorehouse.marts.suite_scores
left join scorehouse.policy.suite_weights using (suite_id)
cross join scorehouse.policy.settings;

-- Nor had it metrics.
create table memory.marts.metric_definitions (
    suite_id text, metric text, category text, direction text, scale_min double, scale_max double,
    lowest double, highest double, is_rate boolean, suite_name text, is_group boolean
);
create table memory.marts.metric_results (
    run_id text, model text, suite_id text, case_id text, attempt integer, metric text, grader text,
    is_human boolean, value double, off_scale_value double, is_counted boolean, cluster_id text,
    tags text, recorded_at timestamp, source_file text, line bigint
);
create table memory.marts.metric_scores (
    run_id text, model text, suite_id text, metric text, score double, std_error double,
    ci_low double, ci_high double, interval_note text, item_count bigint, missing_count bigint,
    recorded_at timestamp
);
create view memory.marts.metric_leaderboard as
select category as suite_id, category as metric, * exclude (board, category, grade, is_complete)
from memory.marts.leaderboards where false;

set search_path = 'scorehouse.main,memory.marts,memory.audit,memory.policy,memory.intermediate,scorehouse.marts,scorehouse.audit,scorehouse.policy,scorehouse.intermediate';
