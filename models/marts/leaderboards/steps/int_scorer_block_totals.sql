{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records, band, category, model and reviewer.
-- A mean of per-event means is linear in the scores, so these sums let any per-reviewer shift and
-- scale be applied afterwards. Each score weighs one over its response's number of scores.
with scores as (
    select * from {{ ref('int_scores_in_context') }}
),

reviews as (
    select record_no, review_no, reviewer from {{ ref('int_reviews') }}
    where {{ in_batch() }}
)

select
    {{ block_of('scores.record_no') }} as block_no,
    bands.band,
    bands.category,
    scores.model,
    reviews.reviewer,
    {{ fixed_moments('scores.score', 'score') }},
    {{ fixed_sum('1e0 / scores.score_count') }} as weight,
    {{ fixed_sum('scores.score / scores.score_count') }} as weighted_total,
    {{ fixed_sum('scores.score - scores.mean_score') }} as residual_total
from scores
inner join reviews on {{ same_review('scores', 'reviews') }}
inner join {{ ref('int_council_bands') }} as bands on scores.record_no = bands.record_no
group by 1, 2, 3, 4, 5
