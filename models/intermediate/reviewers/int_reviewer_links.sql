{{ config(materialized='batched', meta={'redo': 'record', 'kind': 'council'}) }}
-- Grain: one row per council and pair of its reviewers who scored the same responses.
-- Every row matches. The joins are left ones so that DuckDB keeps their order, which is faster.
with marks as (
    select record_no, review_no, response_no from {{ ref('int_marks') }}
    where {{ in_batch() }} and is_counted
),

responses as (
    select record_no, response_no, score_count from {{ ref('int_response_scores') }}
    where {{ in_batch() }}
),

reviews as (
    select record_no, review_no, reviewer from {{ ref('int_reviews') }}
    where {{ in_batch() }}
),

links as (
    select
        earlier.record_no,
        earlier.review_no as earlier_no,
        later.review_no as later_no,
        cast({{ fixed_sum('1e0 / responses.score_count', 48) }} as bigint) as weight
    from marks as earlier
    left join responses on {{ same_response('earlier', 'responses') }}
    inner join marks as later
        on {{ same_response('earlier', 'later') }} and earlier.review_no < later.review_no
    group by 1, 2, 3
)

select
    links.record_no,
    least(a.reviewer, b.reviewer) as reviewer_a,
    greatest(a.reviewer, b.reviewer) as reviewer_b,
    links.weight
from links
left join reviews as a on links.record_no = a.record_no and links.earlier_no = a.review_no
left join reviews as b on links.record_no = b.record_no and links.later_no = b.review_no
