-- Grain: one row per time window, suite, metric and model.
{% set cell = ['run_id', 'model', 'suite_id', 'metric'] %}

with board as (
    select
        boards.*,
        metrics.suite_id,
        metrics.metric,
        metrics.is_group,
        case when boards.run_id = '(none)' then boards.time_window else '(run)' end as item_window
    from {{ ref('leaderboards') }} as boards
    inner join {{ ref('int_metrics') }} as metrics on boards.category = metrics.category
    where boards.board = 'metrics'
),

samples as (
    select
        {{ cell | join(', ') }},
        time_window as item_window,
        count(label) as labelled_count,
        {{ collect(['cluster_id', 'grade', 'label']) }} as items
    from {{ ref('int_labelled_items') }}
    group by {{ cell | join(', ') }}, time_window
),

corrected as (
    select
        samples.{{ cell | join(', samples.') }},
        samples.item_window,
        samples.labelled_count,
        corrected_score(
            samples.items, metrics.scale_min, metrics.scale_max,
            cast(metrics.shares_from as double), settings.min_labels
        ) as found
    from samples
    inner join {{ ref('int_metrics') }} as metrics
        on {{ same('samples', 'metrics', ['suite_id', 'metric']) }}
    cross join {{ ref('stg_settings') }} as settings
),

by_people as (
    select distinct {{ cell | join(', ') }} from {{ ref('int_label_pairs') }}
    where is_counted
)

select
    board.time_window,
    board.suite_id,
    board.metric,
    board.model,
    board.score,
    board.direction,
    board.final_rank,
    {{ uncertainty_columns('board') }},
    board.item_count,
    board.missing_count,
    board.run_id,
    board.is_finished,
    board.mean_cost_usd,
    board.p50_latency_ms,
    board.p95_latency_ms,
    board.comparison_group,
    board.group_rank,
    case
        when by_people.run_id is not null then board.item_count
        else coalesce(corrected.labelled_count, 0)
    end as labelled_count,
    corrected.found.estimate as corrected_score,
    corrected.found.ci_low as corrected_ci_low,
    corrected.found.ci_high as corrected_ci_high,
    case
        when corrected.labelled_count is not null then corrected.found.note
        when by_people.run_id is not null then 'only people graded, so the score is already theirs'
        when board.is_group then 'a group is not corrected; each of its suites is'
        else 'no labels'
    end as corrected_note
from board
left join corrected on {{ same('board', 'corrected', cell + ['item_window']) }}
left join by_people on {{ same('board', 'by_people', cell) }}
