{{ config(materialized='ephemeral') }}
-- Grain: one row per score that enters averages.
-- A partial score is a reviewer's slip, not the model's fault, so it stays out.
select
    marks.record_no,
    marks.review_no,
    marks.response_no,
    marks.is_self_review,
    marks.final_score
from {{ ref('int_marks') }} as marks
cross join {{ source('policy', 'settings') }} as settings
where
    {{ in_batch() }}
    and marks.basis != 'partial'
    and not (marks.is_self_review and settings.exclude_self_votes)
