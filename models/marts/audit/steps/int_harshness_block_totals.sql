{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records and reviewer. Each review counts once.
with gaps as (
    select
        record_no,
        review_no,
        -- The others' mean for the response, less this score.
        {{ exact_mean('(mean_score - score) * score_count / (score_count - 1)') }} as gap
    from {{ ref('int_scores_in_context') }}
    where score_count > 1 and not is_self_review
    group by record_no, review_no
),

reviews as (
    select record_no, review_no, reviewer from {{ ref('int_reviews') }}
    where {{ in_batch() }}
)

select
    {{ block_of('gaps.record_no') }} as block_no,
    reviews.reviewer,
    {{ fixed_moments('gaps.gap', 'harshness') }}
from gaps
inner join reviews on {{ same_review('gaps', 'reviews') }}
group by 1, 2
