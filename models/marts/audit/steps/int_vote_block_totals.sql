{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records, reviewer, model, and whether it was shown first.
-- It holds what position bias needs, and how the leaderboard would change without these votes.
with votes as (
    select
        record_no,
        review_no,
        response_no,
        points,
        is_counted,
        case when not is_self_vote then preference end as preference
    from {{ ref('int_votes') }}
    where {{ in_batch() }}
),

-- A ballot's k preferences have a fixed sum, so each varies k / (k - 1) times more than it seems.
sizes as (
    select
        record_no,
        review_no,
        count(*) / greatest(count(*) - 1, 1) as inflation
    from {{ ref('int_votes') }}
    where {{ in_batch() }} and not is_self_vote
    group by record_no, review_no
),

reviews as (
    select record_no, review_no, reviewer from {{ ref('int_reviews') }}
    where {{ in_batch() }}
),

ballots as (
    select reviews.record_no, reviews.review_no, reviews.reviewer, sizes.inflation
    from reviews
    left join sizes on {{ same_review('reviews', 'sizes') }}
),

contests as (
    select
        contests.record_no,
        contests.response_no,
        contests.model,
        contests.display_position = 1 as is_first,
        case when bands.band is not null then contests.borda_score end as borda_score,
        contests.vote_count,
        contests.response_count
    from {{ ref('int_contests') }} as contests
    left join {{ ref('int_council_bands') }} as bands on contests.record_no = bands.record_no
),

changes as (
    select
        votes.record_no,
        ballots.reviewer,
        contests.model,
        contests.is_first,
        votes.preference,
        case when votes.preference is not null then ballots.inflation end as inflation,
        votes.is_counted and contests.vote_count = 1 and contests.borda_score is not null
            as is_only_vote,
        contests.response_count,
        case
            when not votes.is_counted then null
            when contests.vote_count = 1 then -contests.borda_score
            else (contests.borda_score - votes.points) / (contests.vote_count - 1)
        end as borda_change
    from votes
    inner join ballots on {{ same_review('votes', 'ballots') }}
    inner join contests on {{ same_response('votes', 'contests') }}
)

select
    {{ block_of('record_no') }} as block_no,
    reviewer,
    model,
    is_first,
    count(preference) as preference_count,
    {{ fixed_sum('preference') }} as preference_total,
    {{ fixed_sum('inflation') }} as weight,
    {{ fixed_sum('inflation * preference') }} as weighted_total,
    {{ fixed_sum('inflation * preference * preference') }} as weighted_squares,
    {{ count_where('is_only_vote') }} as lost_events,
    {{ fixed_sum('borda_change', 52) }} as borda_change,
    {{ fixed_sum('borda_change / (response_count - 1)') }} as normalized_change
from changes
group by 1, 2, 3, 4
