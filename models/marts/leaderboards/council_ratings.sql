-- Grain: one row per time window, category and model on the council leaderboard.
{% set slice = ['time_window', 'category'] %}

with fits as (
    select slice_id, window_no, time_window, category, {{ each_of('ratings') }} as fit
    from {{ ref('int_rating_fits') }}
),

-- int_rating_scatter leaves out clusters. All of a cluster's games within a slice are one event.
clustered as (
    select *, dense_rank() over (order by cluster_id) as cluster_no
    from {{ in_windows(ref('int_councils'), ref('stg_time_windows')) }} as councils
    where cluster_id is not null
),

played as (
    select
        slices.time_window,
        {{ slice_category('clustered.category') }} as category,
        clustered.cluster_no as record_no,
        0 as first_window_no,
        games.model_a,
        games.model_b,
        sum(games.games) as games,
        sum(games.wins) as wins
    from {{ ref('int_games') }} as games
    inner join clustered on games.record_no = clustered.record_no
    inner join {{ slices(ref('stg_time_windows')) }} as slices
        on clustered.first_window_no <= slices.window_no
    group by 1, 2, 3, 5, 6
),

games as (
    select
        time_window,
        category,
        {{ collect(['record_no', 'first_window_no', 'model_a', 'model_b', 'games', 'wins']) }}
            as games
    from played
    group by time_window, category, record_no >> 14
),

ratings as (
    select
        time_window,
        category,
        {{ collect(['slice_id', 'window_no', 'fit.model', 'fit.rating', 'fit.component']) }}
            as ratings
    from fits
    group by time_window, category
),

cluster_scatter as (
    select {{ each_of('rating_scatter(games.games, ratings.ratings)') }} as cell
    from games
    inner join ratings on {{ same('games', 'ratings', slice) }}
),

parts as (
    select * from {{ ref('int_rating_scatter') }}
    union all
    select cell.* from cluster_scatter
),

cells as (
    select slice_id, model_a, model_b, sum(total) as total, {{ total_of('events') }} as events
    from parts
    group by slice_id, model_a, model_b
),

scatter as (
    select slice_id, {{ collect(['model_a', 'model_b', 'total', 'events']) }} as cells
    from cells
    group by slice_id
),

intervals as (
    select
        fits.slice_id,
        {{ each_of('rating_intervals(fits.games, fits.ratings, scatter.cells)') }} as estimate
    from {{ ref('int_rating_fits') }} as fits
    left join scatter on fits.slice_id = scatter.slice_id
),

-- A window that adds no game has the fit of the one before.
fitted as (
    select windows.time_window, fits.category, max(fits.slice_id) as slice_id
    from {{ ref('int_rating_fits') }} as fits
    inner join {{ ref('stg_time_windows') }} as windows on fits.window_no <= windows.window_no
    group by windows.time_window, fits.category
)

select
    board.time_window,
    board.category,
    board.model,
    fits.fit.rating,
    intervals.estimate.ci_low,
    intervals.estimate.ci_high,
    fits.fit.rating is not null as is_estimable,
    fits.fit.component,
    intervals.estimate.std_error,
    intervals.estimate.event_count,
    case
        when fits.category is null
            then 'no ballot holds counted votes for both it and another model'
        else nullif(concat_ws('; ', fits.fit.note, intervals.estimate.note), '')
    end as note
from {{ ref('int_standings') }} as board
left join fitted on {{ same('board', 'fitted', slice) }}
left join fits on fitted.slice_id = fits.slice_id and board.model = fits.fit.model
left join intervals
    on fitted.slice_id = intervals.slice_id and board.model = intervals.estimate.model
where board.board = 'council'
