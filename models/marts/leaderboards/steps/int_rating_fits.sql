{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category and model that played a game.
with fits as (
    select
        time_window,
        category,
        row_number() over (order by time_window, category) as slice_id,
        fit_ratings({{ collect_games() }}) as ratings
    from {{ ref('int_council_pair_totals') }}
    where games > 0
    group by time_window, category
),

ratings as (
    select time_window, category, slice_id, {{ each_of('ratings') }} as fit from fits
)

select
    ratings.time_window,
    ratings.category,
    cast(ratings.slice_id as bigint) as slice_id,
    windows.band,
    ratings.fit.model,
    ratings.fit.rating,
    ratings.fit.component,
    ratings.fit.note
from ratings
inner join {{ source('policy', 'time_windows') }} as windows
    on ratings.time_window = windows.time_window
