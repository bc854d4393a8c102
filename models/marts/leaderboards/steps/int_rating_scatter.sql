{{ config(meta={'scope': 'sweep', 'kind': 'council'}) }}
-- Grain: one row per batch, slice and pair of models.
-- How each event's results scatter about the fitted ratings: the middle of the sandwich estimator.
-- It depends on the fit, so it is the one sum that every event enters again at each build.
with pairs as (
    select * from {{ ref('int_event_pairs') }}
    where {{ in_batch() }} and games > 0
),

games as (
    select
        bands.category,
        {{ collect({
            'record_id': 'pairs.record_no',
            'band': 'bands.band',
            'model_a': 'pairs.model_a',
            'model_b': 'pairs.model_b',
            'games': 'pairs.games',
            'wins': 'pairs.wins',
        } ) }} as games
    from pairs
    inner join {{ ref('int_council_bands') }} as bands on pairs.record_no = bands.record_no
    group by bands.category, pairs.record_no >> 16
),

fits as (
    select * from {{ ref('int_rating_fits') }}
    where rating is not null
),

categories as (
    select distinct category from {{ ref('int_rating_fits') }}
    where category != '(all)'
),

-- An event counts in its own category's slices and in the pooled ones.
ratings as (
    select
        categories.category,
        {{ collect({
            'slice_id': 'fits.slice_id',
            'band': 'fits.band',
            'model': 'fits.model',
            'rating': 'fits.rating',
            'component': 'fits.component',
        } ) }} as ratings
    from categories
    inner join fits on fits.category in (categories.category, '(all)')
    group by categories.category
),

scatter as (
    select {{ each_of('rating_scatter(games.games, ratings.ratings)') }} as cell
    from games
    inner join ratings on games.category = ratings.category
)

select
    scatter.cell.slice_id,
    scatter.cell.model_a,
    scatter.cell.model_b,
    sum(scatter.cell.total) as total,
    {{ total_of('scatter.cell.events') }} as events
from scatter
group by 1, 2, 3
