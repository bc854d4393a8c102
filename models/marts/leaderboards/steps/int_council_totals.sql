{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category and model.
select
    slices.time_window,
    {{ slice_category('totals.category') }} as category,
    totals.model,
    {{ summed_moments('normalized') }},
    {{ summed_moments('score') }},
    {{ ratio(unfixed('sum(totals.borda_total)', 52), 'sum(totals.normalized_count)') }}
        as aggregate_borda,
    {{ total_of('totals.vote_count') }} as total_votes,
    {{ total_of('totals.possible_votes') }} as possible_votes,
    {{ total_of('totals.win_count') }} as total_wins,
    {{ ratio(unfixed('sum(totals.position_total)', 36), 'sum(totals.normalized_count)') }}
        as mean_position,
    {{ ratio(unfixed('sum(totals.contested_score_total)'), 'sum(totals.contested_score_count)') }}
        as contested_mean_score,
    {{ ratio('sum(totals.cost_total)', 'sum(totals.cost_count)') }} as mean_cost_usd
from {{ ref('int_council_block_totals') }} as totals
inner join {{ ref('int_slices') }} as slices on totals.band <= slices.band
group by 1, 2, 3
