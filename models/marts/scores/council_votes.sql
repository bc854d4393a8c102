{{ config(meta={'scope': 'record', 'kind': 'council'}) }}
-- Grain: one row per event, reviewer and model on that reviewer's ballot.
with votes as (
    select * from {{ ref('int_votes') }}
),

councils as (
    select * from {{ ref('int_councils') }}
    where {{ in_batch() }}
)

select
    councils.event_id,
    votes.reviewer,
    votes.model,
    votes.ballot_source,
    votes.slot,
    votes.points,
    votes.is_counted,
    votes.is_win,
    votes.is_self_vote,
    votes.safety_failed,
    votes.display_position,
    votes.ranked_slot,
    votes.score,
    votes.is_rubric_score,
    votes.holistic_score,
    votes.preference,
    councils.recorded_at,
    councils.source_file,
    councils.line,
    votes.record_no,
    votes.review_no,
    votes.response_no
from votes
inner join councils on votes.record_no = councils.record_no
