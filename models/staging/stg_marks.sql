-- Grain: one row per review and response that it ranks or scores.
select
    record_no,
    review_no,
    response_no,
    ranked_slot,
    score,
    overall,
    accuracy,
    relevance,
    completeness,
    conciseness,
    clarity,
    notes
from {{ source('raw', 'marks') }} as marks
where {{ is_current('marks', source('raw', 'retired')) }}
