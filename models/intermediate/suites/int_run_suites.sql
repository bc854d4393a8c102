-- Grain: one row per run, model and suite, with its part in a mean of suites.
-- A task counts once there, by the mean of its rates. So does a group of tasks, as its tool weighs
-- them.
with suites as (
    select
        run_id,
        model,
        suite_id,
        min(recorded_suite_id) as recorded_suite_id,
        min(recorded_metric) as recorded_metric,
        count(*) as case_count
    from {{ ref('int_suite_cases') }}
    group by run_id, model, suite_id
),

rates as (
    select suite_name, min(suite_id) as task_id, min(metric) as metric
    from {{ ref('int_metrics') }}
    group by suite_name
),

-- A run of part of a group names a group inside it as outermost, so its deepest place decides.
memberships as (
    select suite_id, group_id, max(depth) as depth, max(weight) as weight
    from {{ ref('int_suite_groups') }}
    group by suite_id, group_id
),

outermost as (
    select * from memberships
    qualify row_number() over (partition by suite_id order by depth, group_id) = 1
),

placed as (
    select
        suites.*,
        coalesce(rates.task_id, suites.suite_id) as task_id,
        coalesce(outermost.group_id, rates.task_id, suites.suite_id) as part_id,
        coalesce(rates.metric, 'pass') as metric,
        coalesce(own.weight, outermost.weight, 1e0) as weight
    from suites
    left join rates on suites.suite_id = rates.suite_name
    left join outermost on rates.task_id = outermost.suite_id
    left join {{ ref('int_suite_groups') }} as own
        on suites.run_id = own.run_id and {{ same('outermost', 'own', ['suite_id', 'group_id']) }}
),

rate_sizes as (
    select run_id, model, part_id, metric, {{ exact_total('weight * case_count') }} as rate_size
    from placed
    group by run_id, model, part_id, metric
),

parts as (
    select
        placed.run_id,
        placed.model,
        placed.part_id,
        count(distinct placed.metric) as rate_count,
        min(rate_sizes.rate_size) as smallest_size,
        bool_and(placed.suite_id = placed.part_id) as is_alone,
        cast({{ set_id('placed.suite_id') }} as string) as contents
    from placed
    inner join rate_sizes
        on {{ same('placed', 'rate_sizes', ['run_id', 'model', 'part_id', 'metric']) }}
    group by 1, 2, 3
)

select
    placed.run_id,
    placed.model,
    placed.suite_id,
    placed.recorded_suite_id,
    placed.recorded_metric,
    placed.task_id,
    placed.part_id,
    parts.is_alone,
    case when parts.is_alone then placed.part_id else '(all) ' || placed.part_id end
        as part_category,
    -- Two runs' parts are compared only if they hold the same suites.
    case when parts.is_alone then placed.part_id else placed.part_id || ' ' || parts.contents end
        as stratum,
    placed.weight * placed.case_count / rate_sizes.rate_size / parts.rate_count as share,
    placed.weight * (parts.smallest_size / rate_sizes.rate_size) as case_weight,
    parts.rate_count,
    coalesce(own.weight, task.weight, part.weight, settings.default_suite_weight) as suite_weight
from placed
inner join rate_sizes
    on {{ same('placed', 'rate_sizes', ['run_id', 'model', 'part_id', 'metric']) }}
inner join parts on {{ same('placed', 'parts', ['run_id', 'model', 'part_id']) }}
{% for name, column in [('own', 'suite_id'), ('task', 'task_id'), ('part', 'part_id')] %}
    left join {{ ref('stg_suite_weights') }} as {{ name }}
        on placed.{{ column }} = {{ name }}.suite_id
{% endfor %}
cross join {{ ref('stg_settings') }} as settings
