-- Run after earlier_marts.sql: the items of that release's runs, as `gate` and `compare` pair them.
-- They were all cases, with no cluster, tags or grader.
create view memory.marts.item_outcomes as
select run_id, model, suite_id, 'pass' as metric, case_id, true as is_case,
    suite_id || ':pass' as category, 'higher' as direction, true as is_share,
    0e0 as lowest, 1e0 as highest,
    case_score * (attempt_count / nullif(attempt_count - error_count, 0)) as mean_value,
    case_score as metric_score, case_score as suite_score,
    attempt_count, error_count, attempt_count - error_count as end_count,
    null::text as cluster_id, null::text as tags,
    suite_id as suite_name, suite_id as task_id, suite_id as part_id, 1e0 as case_weight
from scorehouse.marts.case_scores;

create view memory.marts.case_results as
select *, '(none)' as grader, true as is_case from scorehouse.marts.case_results;

create view memory.intermediate.int_attempt_costs as
select run_id, model, cost_usd, latency_ms, suite_id from scorehouse.marts.case_results;

-- Only `--by` and `--where` read this, and no item of that release has tags.
create table memory.intermediate.int_counted_items (
    board text, category text, model text, tags text, first_window_no integer, last_window_no integer
);
