-- Grain: one row per labelled attempt, metric, person and grader that gave it a value.
-- A label that no grader's value meets has one row, with no grader.
{% set attempt = ['run_id', 'model', 'suite_id', 'metric', 'case_id', 'attempt'] %}
{% set columns = attempt | join(', ') %}

with labels as (
    select grades.*
    from {{ ref('int_grades') }} as grades
    inner join {{ ref('int_labels') }} as placed on grades.record_no = placed.record_no
    where grades.is_human and grades.value is not null and placed.place_count < 2
),

given as (
    select {{ columns }}, rolling_at, grader, value, cluster_id
    from {{ ref('int_grades') }}
    where is_counted and not is_human

    union all

    select
        run_id, model, suite_id, 'pass' as metric, case_id, attempt, null as rolling_at, grader,
        cast(accuracy as double) as value, cluster_id
    from {{ ref('int_attempts') }}
),

labelled as (
    select distinct {{ columns }} from labels
),

grades as (
    select given.*
    from given
    inner join labelled on {{ same('given', 'labelled', attempt) }}
),

moments as (
    select {{ columns }}, max(rolling_at) as rolling_at
    from (select distinct {{ columns }}, rolling_at from grades) as distinct_moments
    group by {{ columns }}
    having count(*) = 1
),

-- With no run, a label is of the score that has its time, or else of the only one.
people as (
    select
        labels.{{ attempt | join(', labels.') }},
        case when moments.attempt is null then labels.rolling_at else moments.rolling_at end
            as rolling_at,
        labels.grader as person,
        {{ ordered_mean('labels.value') }} as label,
        bool_or(labels.is_counted) as is_counted,
        min(labels.cluster_id) as cluster_id
    from labels
    left join moments on {{ same('labels', 'moments', attempt) }}
    group by 1, 2, 3, 4, 5, 6, 7, 8
)

select
    people.{{ attempt | join(', people.') }},
    people.rolling_at,
    people.person,
    people.label,
    people.is_counted,
    case when grades.value is not null then coalesce(grades.grader, '(none)') end as grader,
    grades.value as grade,
    coalesce(grades.cluster_id, people.cluster_id) as cluster_id
from people
left join grades
    on
        {{ same_attempt('people', 'grades') }}
        and people.metric = grades.metric
        and grades.value is not null
