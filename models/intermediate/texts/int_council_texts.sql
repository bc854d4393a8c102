{{ config(materialized='batched', meta={'redo': 'record', 'kind': 'council'}) }}
-- Grain: one row per response that has a text or notes, and one per council that has a query or
-- written reviews. That row has no `response_no`, and spares each response a copy of them.
with settings as (
    select publish_text, max_text_length from {{ ref('stg_settings') }}
),

texts as (
    select record_no, input, reason from {{ ref('stg_texts') }}
    where {{ in_batch() }} and (input is not null or reason is not null)
),

councils as (
    select record_no from {{ ref('int_councils') }}
    where {{ in_batch() }}
),

answers as (
    select record_no, response_no, left(text, max_text_length) as output
    from {{ ref('stg_responses') }}
    cross join settings
    where {{ in_batch() }} and text_length > 0 and publish_text
),

marks as (
    select record_no, review_no, response_no, notes
    from {{ ref('int_marks') }}
    cross join settings
    where {{ in_batch() }} and notes != '' and publish_text
),

reviews as (
    select record_no, review_no, reviewer from {{ ref('int_reviews') }}
    where {{ in_batch() }}
),

signed as (
    select marks.record_no, marks.response_no, reviews.reviewer || ': ' || marks.notes as reason
    from reviews
    inner join marks on {{ same_review('reviews', 'marks') }}
),

notes as (
    {{ joined_reasons('signed', ['record_no', 'response_no']) }}
)

select
    texts.record_no,
    cast(null as integer) as response_no,
    texts.input,
    cast(null as string) as output,
    texts.reason
from councils
inner join texts on councils.record_no = texts.record_no

union all

select
    coalesce(answers.record_no, notes.record_no) as record_no,
    coalesce(answers.response_no, notes.response_no) as response_no,
    null as input,
    answers.output,
    notes.reason
from answers
full join notes on {{ same_response('answers', 'notes') }}
