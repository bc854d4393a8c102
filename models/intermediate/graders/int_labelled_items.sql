-- Grain: one row per item with a score, of each run, model, suite and metric that has a label.
-- Scores with no run have a row for each time window that they count in.
{% set cell = ['run_id', 'model', 'suite_id', 'metric'] %}

with cells as (
    select distinct pairs.{{ cell | join(', pairs.') }}, metrics.category
    from {{ ref('int_labelled_attempts') }} as pairs
    inner join {{ ref('int_metrics') }} as metrics
        on {{ same('pairs', 'metrics', ['suite_id', 'metric']) }}
),

items as (
    select
        cells.{{ cell | join(', cells.') }},
        '(run)' as time_window,
        named.item_id,
        named.cluster_id,
        named.score
    from {{ ref('int_metric_items') }} as named
    inner join cells on {{ same('named', 'cells', cell) }}
    where named.run_id != '(none)' and named.made_from != 'group' and named.score is not null

    union all

    select
        cells.{{ cell | join(', cells.') }},
        windows.time_window,
        rolling.item_id,
        rolling.cluster_id,
        rolling.score
    from {{ ref('int_rolling_items') }} as rolling
    inner join cells on {{ same('rolling', 'cells', ['category', 'model']) }}
    inner join {{ ref('stg_time_windows') }} as windows on {{ counts_in('rolling', 'windows') }}
    where cells.run_id = '(none)' and rolling.score is not null
),

attempts as (
    select
        {{ cell | join(', ') }},
        case_id as item_id,
        rolling_at,
        min(label) as label,
        {{ ordered_mean('grade') }} as grade
    from {{ ref('int_labelled_attempts') }}
    group by {{ cell | join(', ') }}, case_id, attempt, rolling_at
),

labelled as (
    select
        attempts.{{ cell | join(', attempts.') }},
        coalesce(windows.time_window, '(run)') as time_window,
        attempts.item_id,
        {{ ordered_mean('attempts.label') }} as label,
        {{ ordered_mean('attempts.grade') }} as grade
    from attempts
    left join {{ ref('stg_time_windows') }} as windows
        on
            attempts.run_id = '(none)'
            and coalesce(attempts.rolling_at, windows.oldest_time)
            between windows.starts_at and windows.ends_at
    group by 1, 2, 3, 4, 5, 6
)

select
    items.{{ cell | join(', items.') }},
    items.time_window,
    items.item_id,
    items.cluster_id,
    coalesce(labelled.grade, items.score) as grade,
    labelled.label
from items
left join labelled on {{ same('items', 'labelled', cell + ['time_window', 'item_id']) }}
