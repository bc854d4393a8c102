-- Grain: one row per time window and category: its games, and the ratings that fit.
-- A window that adds no game to the one before has no row.
with totals as (
    select
        councils.first_window_no,
        councils.category,
        games.model_a,
        games.model_b,
        sum(games.games) as games,
        sum(games.wins) as wins  -- halves add exactly
    from {{ ref('int_games') }} as games
    inner join {{ in_windows(ref('int_councils'), ref('stg_time_windows')) }} as councils
        on games.record_no = councils.record_no
    group by 1, 2, 3, 4
),

pairs as (
    select
        slices.time_window,
        slices.window_no,
        {{ slice_category('totals.category') }} as category,
        totals.model_a,
        totals.model_b,
        sum(totals.games) as games,
        sum(totals.wins) as wins,
        max(totals.first_window_no) as last_added_in
    from totals
    inner join {{ slices(ref('stg_time_windows')) }} as slices
        on totals.first_window_no <= slices.window_no
    group by 1, 2, 3, 4, 5
),

listed as (
    select
        time_window,
        window_no,
        category,
        {{ collect(['model_a', 'model_b', 'games', 'wins']) }} as games
    from pairs
    group by time_window, window_no, category
    having max(last_added_in) = window_no
)

select
    *,
    cast(row_number() over (order by window_no, category) as bigint) as slice_id,
    fit_ratings(games) as ratings
from listed
