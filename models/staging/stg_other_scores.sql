-- Grain: one row per evaluation and key beyond the five dimensions.
select
    record_no,
    review_no,
    response_no,
    dimension,
    score
from {{ source('raw', 'other_scores') }} as other_scores
where {{ is_current('other_scores', source('raw', 'retired')) }}
