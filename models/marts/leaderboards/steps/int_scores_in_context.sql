{{ config(materialized='ephemeral') }}
-- Grain: one row per counted score, beside the mean and count of its response's scores.
with results as (
    select record_no, response_no, model, mean_score, score_count
    from {{ ref('council_results') }}
    where {{ in_batch() }}
)

select
    scores.record_no,
    scores.review_no,
    scores.response_no,
    scores.is_self_review,
    results.model,
    cast(scores.final_score as double) as score,
    results.mean_score,
    results.score_count
from {{ ref('int_counted_scores') }} as scores
inner join results on {{ same_response('scores', 'results') }}
