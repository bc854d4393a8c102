-- Grain: one row per run, model, suite, pass-or-fail metric and case, in runs that repeat a case.
-- An attempt with an error or with no value is a failure.
{% set cell = ['run_id', 'model', 'suite_id', 'metric'] %}

-- With no run, a case may also be repeated at another time.
with may_repeat as (
    select distinct {{ cell | join(', ') }} from {{ ref('int_metric_items') }}
    where attempt_count > 1 or rolling_at is not null
),

two_valued as (
    select suite_id, metric from {{ ref('int_item_values') }}
    group by suite_id, metric
    having sum(end_count) = sum(value_count) and sum(value_count) > 0
),

metrics as (
    select * from {{ ref('int_metrics') }}
    where direction != 'unknown'
),

{% set at_top = nearest_integer('(items.score - metrics.shares_from) * items.value_count') %}
attempts as (
    select
        items.{{ cell | join(', items.') }},
        items.case_id,
        items.cluster_id,
        items.attempt_count,
        items.value_count,
        {{ at_top }} as top_count
    from {{ ref('int_item_values') }} as items
    inner join two_valued on {{ same('items', 'two_valued', cell[2:]) }}
    inner join metrics on {{ same('items', 'metrics', cell[2:]) }}
    cross join {{ ref('stg_settings') }} as settings
    where
        metrics.shares_from is not null
        and (items.rolling_at is null or items.rolling_at <= settings.as_of)

    union all

    -- A case has a verdict, even where its accuracy is a share.
    select
        run_id,
        model,
        suite_id,
        'pass' as metric,
        case_id,
        cluster_id,
        1 as attempt_count,
        case when classification = 'error' then 0 else 1 end as value_count,
        case when classification = 'pass' then 1 else 0 end as top_count
    from {{ ref('int_attempts') }}
),

counted as (
    select
        attempts.{{ cell | join(', attempts.') }},
        attempts.case_id,
        min(attempts.cluster_id) as cluster_id,
        {{ total_of('attempts.attempt_count') }} as attempt_count,
        case metrics.direction
            when 'higher' then {{ total_of('attempts.top_count') }}
            else {{ total_of('attempts.value_count - coalesce(attempts.top_count, 0)') }}
        end as pass_count
    from attempts
    inner join may_repeat on {{ same('attempts', 'may_repeat', cell) }}
    inner join metrics on {{ same('attempts', 'metrics', cell[2:]) }}
    group by 1, 2, 3, 4, 5, metrics.direction
)

select * from counted
qualify max(attempt_count) over (partition by {{ cell | join(', ') }}) > 1
