{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records and pair of reviewers who scored the same responses.
with scores as (
    select record_no, review_no, response_no, score_count from {{ ref('int_scores_in_context') }}
    where score_count > 1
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
        {{ fixed_sum('1e0 / earlier.score_count', 48) }} as weight
    from scores as earlier
    inner join scores as later
        on {{ same_response('earlier', 'later') }} and earlier.review_no < later.review_no
    group by 1, 2, 3
)

select
    {{ block_of('links.record_no') }} as block_no,
    least(a.reviewer, b.reviewer) as reviewer_a,
    greatest(a.reviewer, b.reviewer) as reviewer_b,
    sum(links.weight) as weight
from links
inner join {{ ref('int_council_bands') }} as bands on links.record_no = bands.record_no
inner join reviews as a on links.record_no = a.record_no and links.earlier_no = a.review_no
inner join reviews as b on links.record_no = b.record_no and links.later_no = b.review_no
group by 1, 2, 3
