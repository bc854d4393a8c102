{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category and pair of models that share an event.
select
    slices.time_window,
    {{ slice_category('totals.category') }} as category,
    totals.model_a,
    totals.model_b,
    {{ summed_moments('borda') }},
    {{ summed_moments('score') }},
    sum(totals.games) as games,
    sum(totals.wins) as wins
from {{ ref('int_pair_block_totals') }} as totals
inner join {{ ref('int_slices') }} as slices on totals.band <= slices.band
group by 1, 2, 3, 4
