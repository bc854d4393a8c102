{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category and model on the council leaderboard.
{% set slice = ['time_window', 'category'] %}

with models as (
    select time_window, category, model from {{ ref('int_council_totals') }}
    where normalized_count > 0
),

fits as (
    select * from {{ ref('int_rating_fits') }}
),

game_lists as (
    select time_window, category, {{ collect_games() }} as games
    from {{ ref('int_council_pair_totals') }}
    where games > 0
    group by time_window, category
),

rating_lists as (
    select
        time_window,
        category,
        slice_id,
        {{ collect({'model': 'model', 'rating': 'rating', 'component': 'component'}) }} as ratings
    from fits
    where rating is not null
    group by time_window, category, slice_id
),

scatter as (
    select slice_id, model_a, model_b, sum(total) as total, {{ total_of('events') }} as events
    from {{ ref('int_rating_scatter') }}
    group by slice_id, model_a, model_b
),

scatter_lists as (
    select
        slice_id,
        {{ collect({
            'model_a': 'model_a', 'model_b': 'model_b', 'total': 'total', 'events': 'events',
        } ) }} as cells
    from scatter
    group by slice_id
),

intervals as (
    select
        rating_lists.time_window,
        rating_lists.category,
        {{ each_of(
            'rating_intervals(game_lists.games, rating_lists.ratings, scatter_lists.cells)'
        ) }} as estimate
    from rating_lists
    inner join game_lists on {{ same('rating_lists', 'game_lists', slice) }}
    left join scatter_lists on rating_lists.slice_id = scatter_lists.slice_id
)

select
    models.time_window,
    models.category,
    models.model,
    fits.rating,
    intervals.estimate.ci_low,
    intervals.estimate.ci_high,
    fits.rating is not null as is_estimable,
    fits.component,
    intervals.estimate.std_error,
    intervals.estimate.event_count,
    case
        when fits.model is null then 'no ballot holds counted votes for both it and another model'
        else nullif(concat_ws('; ', fits.note, intervals.estimate.note), '')
    end as note
from models
left join fits on {{ same('models', 'fits', slice + ['model']) }}
left join intervals
    on {{ same('models', 'intervals', slice) }} and models.model = intervals.estimate.model
