{{ config(meta={'scope': 'record', 'kind': 'council'}) }}
-- Grain: one row per event, reviewer and model that the reviewer scored.
with marks as (
    select * from {{ ref('int_marks') }}
    where {{ in_batch() }} and basis is not null
),

councils as (
    select * from {{ ref('int_councils') }}
    where {{ in_batch() }}
),

reviews as (
    select * from {{ ref('int_reviews') }}
    where {{ in_batch() }}
),

responses as (
    select * from {{ ref('int_responses') }}
    where {{ in_batch() }}
)

select
    councils.event_id,
    reviews.reviewer,
    responses.model,
    marks.rubric,
    marks.basis,
    marks.base_score,
    marks.ceiling,
    responses.safety_failed,
    marks.final_score,
    marks.is_self_review,
    councils.category,
    councils.recorded_at,
    councils.source_file,
    councils.line,
    marks.record_no
from marks
inner join councils on marks.record_no = councils.record_no
inner join reviews on {{ same_review('marks', 'reviews') }}
inner join responses on {{ same_response('marks', 'responses') }}
