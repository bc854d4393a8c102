-- Grain: one row per suite, metric and case in the runs that stand in the window `all`.
with cases as (
    select * from {{ ref('int_case_fits') }}
),

metrics as (
    select * from {{ ref('int_metrics') }}
),

suites as (
    select
        cases.category,
        {{ collect({
            'case_id': 'cases.case_id',
            'system_count': 'cases.compared_count',
            'correlation': 'cases.rank_correlation',
            'lowest_count': 'cases.lowest_count',
            'highest_count': 'cases.highest_count',
        }) }} as tested,
        cast(max(settings.inverted_false_alarm_rate) as double) as false_alarm_rate,
        cast(max(settings.inverted_suspect_p) as double) as suspect_p
    from cases
    cross join {{ ref('stg_settings') }} as settings
    where cases.compared_count >= settings.health_min_systems
    group by cases.category
),

inverted as (
    select category, {{ each_of('inverted_cases(tested, false_alarm_rate, suspect_p)') }} as found
    from suites
),

wavering as (
    select metrics.category, passes.case_id, count(*) as system_count
    from {{ ref('int_case_passes') }} as passes
    inner join metrics on {{ same('passes', 'metrics', ['suite_id', 'metric']) }}
    inner join {{ ref('int_runs') }} as runs
        on metrics.category = runs.category and {{ same('passes', 'runs', ['model', 'run_id']) }}
    inner join {{ ref('stg_time_windows') }} as windows on {{ counts_in('runs', 'windows') }}
    where
        runs.board = 'metrics' and windows.time_window = 'all'
        and passes.pass_count between 1 and passes.attempt_count - 1
    group by metrics.category, passes.case_id
)

{% set all_at_bottom, all_at_top = 'cases.highest = metrics.bottom', 'cases.lowest = metrics.top' %}
select
    metrics.suite_id,
    metrics.metric,
    cases.case_id,
    cases.system_count,
    cases.mean_score,
    cases.discrimination,
    case
        when
            cases.system_count >= settings.health_min_systems
            and case metrics.direction
                when 'higher' then {{ all_at_bottom }}
                when 'lower' then {{ all_at_top }}
            end
            then 'never_passed'
        when
            cases.system_count >= settings.health_min_systems
            and cases.missing_count = 0
            and case metrics.direction
                when 'higher' then {{ all_at_top }}
                when 'lower' then {{ all_at_bottom }}
            end
            then 'always_passed'
        when inverted.category is not null then 'inverted'
        when wavering.system_count > settings.flaky_share * cases.attempted_count then 'flaky'
    end as finding
from cases
inner join metrics on cases.category = metrics.category
left join inverted on cases.category = inverted.category and cases.case_id = inverted.found.case_id
left join wavering on {{ same('cases', 'wavering', ['category', 'case_id']) }}
cross join {{ ref('stg_settings') }} as settings
