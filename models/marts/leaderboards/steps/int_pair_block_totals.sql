{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records, band, category and pair of models.
with pairs as (
    select * from {{ ref('int_event_pairs') }}
    where {{ in_batch() }}
)

select
    {{ block_of('pairs.record_no') }} as block_no,
    bands.band,
    bands.category,
    pairs.model_a,
    pairs.model_b,
    {{ fixed_moments('pairs.borda_difference', 'borda') }},
    {{ fixed_moments('pairs.score_difference', 'score') }},
    sum(pairs.games) as games,  -- halves add exactly
    sum(pairs.wins) as wins
from pairs
inner join {{ ref('int_council_bands') }} as bands on pairs.record_no = bands.record_no
group by 1, 2, 3, 4, 5
