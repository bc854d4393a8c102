-- Grain: one row per board, day (UTC), category and model. Records with no time have no day.
with days as (
    {% for board in ['council', 'rubric'] %}
        select
            '{{ board }}' as board,
            day,
            category,
            model,
            {{ board }}_count as score_count,
            {{ board }}_total as score_total,
            {{ board }}_count as item_count
        from {{ ref('int_council_days') }}
        where {{ board }}_count > 0

        union all
    {% endfor %}

    select
        'suites' as board,
        cast(runs.recorded_at as date) as day,
        suites.suite_id as category,
        suites.model,
        count(*) as score_count,
        {{ fixed_sum('suites.suite_score') }} as score_total,
        {{ total_of('suites.case_count') }} as item_count
    from {{ ref('suite_scores') }} as suites
    inner join {{ ref('run_scores') }} as runs on {{ same('suites', 'runs', ['run_id', 'model']) }}
    where runs.recorded_at is not null
    group by 1, 2, 3, 4

    union all

    select
        'judge' as board,
        cast(recorded_at as date) as day,
        skill as category,
        model,
        count(*) as score_count,
        {{ fixed_sum('final_score') }} as score_total,
        count(*) as item_count
    from {{ ref('judge_scores') }}
    group by 1, 2, 3, 4
),

slices as (
    select distinct is_pooled from {{ ref('int_slices') }}
)

select
    days.board,
    days.day,
    {{ slice_category('days.category') }} as category,
    days.model,
    {{ ratio(unfixed('sum(days.score_total)'), 'sum(days.score_count)') }} as score,
    {{ total_of('days.item_count') }} as item_count
from days
cross join slices
group by 1, 2, 3, 4
