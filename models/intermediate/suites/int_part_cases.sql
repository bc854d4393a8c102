-- Grain: one row per run, model, task and case, for the tasks that stand as several suites or in a
-- group. However many rates a case has, it is one piece of evidence.
select
    cases.run_id,
    cases.model,
    suites.part_category,
    suites.task_id || '/' || cases.case_id as item_id,
    {{ ratio(
        exact_total('suites.case_weight * cases.case_score'), exact_total('suites.case_weight')
    ) }} as score,
    {{ exact_total('suites.case_weight') }} / max(suites.rate_count) as weight,
    {{ total_of('cases.attempt_count') }} as attempt_count,
    {{ total_of('cases.end_count') }} as end_count,
    max(cases.error_count) as error_count,
    min(cases.cluster_id) as cluster_id,
    min(cases.tags) as tags
from {{ ref('int_suite_cases') }} as cases
inner join {{ ref('int_run_suites') }} as suites
    on {{ same('cases', 'suites', ['run_id', 'model', 'suite_id']) }}
where not suites.is_alone
group by 1, 2, 3, 4
