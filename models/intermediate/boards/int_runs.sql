-- Grain: one row per board, category, model and run, with the windows in which that run stands.
{% set key = ['board', 'category', 'model', 'run_id'] %}

with held as (
    select
        {{ key | join(', ') }},
        count(*) as item_count,
        {{ total_of('missing_count') }} as missing_count,
        min(score) as lowest,
        max(score) as highest,
        coalesce({{ ratio('sum(end_count)', 'sum(value_count)') }}, 1e0) as end_share
    from {{ ref('int_run_items') }}
    group by {{ key | join(', ') }}
),

times as (
    select distinct run_id, model, run_at, load_order, is_finished from {{ ref('int_run_models') }}
),

parts as (
    select distinct
        'suites' as board,
        part_category as category,
        model,
        run_id,
        stratum,
        is_alone
    from {{ ref('int_run_suites') }}
),

-- Values that lie close together, far from 0, are measured from the nearest of them.
runs as (
    select
        held.*,
        times.run_at,
        times.load_order,
        coalesce(times.is_finished, true) as is_finished,
        parts.stratum,
        coalesce(parts.is_alone, true) as is_listed,
        held.board = 'suites' or metrics.shares_from is not null as are_shares,
        case
            when held.board = 'suites' or held.lowest is null then 0e0
            when metrics.shares_from is not null then metrics.shares_from
            when held.lowest > 0 and held.highest - held.lowest < held.lowest / 1024
                then held.lowest
            when held.highest < 0 and held.lowest - held.highest > held.highest / 1024
                then held.highest
            else 0e0
        end as origin,
        held.board = 'metrics' and held.run_id = '(none)' as is_rolling
    from held
    left join times on {{ same('held', 'times', ['run_id', 'model']) }}
    left join parts on {{ same('held', 'parts', key) }}
    left join {{ ref('int_metrics') }} as metrics
        on held.board = 'metrics' and held.category = metrics.category
),

-- A finished run comes before an unfinished one, and both before scores with no run.
{% set rivals = 'partition by board, category, model, window_no' %}
candidates as (
    select
        runs.*,
        windows.window_no,
        max(runs.item_count) over ({{ rivals }}, is_rolling, is_finished) as largest_count,
        bool_and(runs.is_finished) over ({{ rivals }} order by {{ latest_first('run_at') }})
            as is_finished_since
    from runs
    inner join {{ ref('stg_time_windows') }} as windows
        on
            runs.is_rolling
            or coalesce(runs.run_at, windows.oldest_time)
            between windows.starts_at and windows.ends_at
),

-- The latest stands, passing over one much smaller than the largest: a smoke test.
standing as (
    select candidates.*
    from candidates
    cross join {{ ref('stg_settings') }} as settings
    where candidates.item_count >= settings.min_run_share * candidates.largest_count
    qualify
        row_number() over (
            {{ rivals }}
            order by is_rolling asc, is_finished desc, {{ latest_first('run_at') }}
        ) = 1
),

-- A run once passed over stays so in every longer window, so those in which it stands are a range.
ranges as (
    select
        {{ key | join(', ') }},
        min(window_no) as first_window_no,
        max(window_no) as last_window_no,
        bool_or(is_finished and not is_finished_since) as has_unfinished_successor
    from standing
    group by {{ key | join(', ') }}
)

select
    runs.{{ key | join(', runs.') }},
    runs.run_at,
    runs.is_rolling,
    runs.is_finished,
    runs.is_listed,
    runs.stratum,
    runs.missing_count,
    runs.origin,
    case
        when runs.are_shares or runs.lowest is null then 1e0
        else pow(2e0, floor(log2(
            greatest(runs.highest - runs.origin, runs.origin - runs.lowest, 1e-300) / 2
        )))
    end as unit,
    runs.end_share,
    ranges.first_window_no,
    ranges.last_window_no,
    coalesce(ranges.has_unfinished_successor, false) as has_unfinished_successor
from runs
left join ranges on {{ same('runs', 'ranges', key) }}
