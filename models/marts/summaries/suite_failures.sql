{{ config(meta={'scope': 'window', 'kind': 'case'}) }}
-- Grain: one row per time window, suite, model and class of failure, over the standing runs.
with failures as (
    select run_id, model, suite_id, classification, count(*) as failure_count
    from {{ ref('case_results') }}
    where accuracy = 0
    group by run_id, model, suite_id, classification
)

select
    standing.time_window,
    {{ slice_category('standing.suite_id') }} as suite_id,
    standing.model,
    failures.classification,
    {{ total_of('failures.failure_count') }} as failure_count
from failures
inner join {{ ref('int_standing_runs') }} as standing
    on {{ same('failures', 'standing', ['run_id', 'model', 'suite_id']) }}
inner join {{ ref('int_slices') }} as slices on standing.time_window = slices.time_window
group by 1, 2, 3, 4
