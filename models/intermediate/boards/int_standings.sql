-- Grain: one row per board, time window, category and model: its score, interval and ranks.
{% set key = ['board', 'time_window', 'category', 'model'] %}

-- A model is complete in `(all)` when it has every suite that any model has in that window.
with suite_counts as (
    select time_window, count(distinct category) as suite_count
    from {{ ref('int_totals') }}
    where board = 'suites'
    group by time_window
),

incomplete as (
    select totals.board, totals.time_window, '(all)' as category, totals.model
    from {{ ref('int_totals') }} as totals
    inner join suite_counts on totals.time_window = suite_counts.time_window
    where totals.board = 'suites'
    group by totals.board, totals.time_window, totals.model
    having count(*) < max(suite_counts.suite_count)
),

runs as (
    select
        runs.board,
        slices.time_window,
        {{ slice_category('runs.category') }} as category,
        runs.model,
        case when min(runs.run_id) = max(runs.run_id) then max(runs.run_id) end as run_id,
        bool_and(runs.is_finished) as is_finished
    from {{ ref('int_runs') }} as runs
    inner join {{ slices(ref('stg_time_windows')) }} as slices
        on {{ counts_in('runs', 'slices') }} and {{ belongs_to('runs', 'slices') }}
    group by 1, 2, 3, 4
),

described as (
    select
        totals.*,
        {{ scale_columns() }},
        coalesce(metrics.direction, 'higher') as direction,
        incomplete.model is null as is_complete,
        runs.run_id,
        coalesce(runs.is_finished, true) as is_finished,
        model_groups.comparison_group,
        -- Two windows hold the same items if these agree. `(all)` rests on the whole board.
        case
            when totals.category = '(all)' then max(totals.first_window_no) over whole_board
            else max(totals.first_window_no) over own_category
        end as shared_from,
        case
            when totals.category = '(all)' then min(totals.last_window_no) over whole_board
            else min(totals.last_window_no) over own_category
        end as shared_to
    from {{ ref('int_totals') }} as totals
    inner join {{ ref('int_boards') }} as boards on totals.board = boards.board
    inner join {{ ref('int_groups') }} as model_groups on {{ same('totals', 'model_groups', key) }}
    left join {{ ref('int_metrics') }} as metrics
        on totals.board = 'metrics' and totals.category = metrics.category
    left join incomplete on {{ same('totals', 'incomplete', key) }}
    left join runs on {{ same('totals', 'runs', key) }}
    window
        whole_board as (partition by totals.board, totals.time_window),
        own_category as (partition by totals.board, totals.time_window, totals.category)
),

estimated as (
    select *, score_interval(strata, are_shares, scale_min, scale_max) as estimate from described
),

-- With no direction, or no score, there is no merit and so no rank.
judged as (
    select
        *,
        estimate.estimate as score,
        case direction when 'higher' then 1 when 'lower' then -1 end * estimate.estimate as merit
    from estimated
)

{% set slice = key[:3] | join(', ') %}
select
    {{ key | join(', ') }},
    cast(dense_rank() over (order by board, category, shared_from, shared_to, model) as integer)
        as standing_no,
    score,
    {{ interval_columns('estimate') }},
    case when merit is not null then {{ rank_by('merit', slice, 'is_complete') }} end as final_rank,
    comparison_group,
    case when merit is not null then {{ rank_by('merit', slice ~ ', comparison_group') }} end
        as group_rank,
    item_count,
    missing_count,
    direction,
    is_complete,
    is_finished,
    run_id,
    are_shares,
    strata
from judged
