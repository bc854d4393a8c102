-- Grain: one row per reviewer, model, and whether it was shown first.
-- It holds what position bias needs, and how the leaderboard would change without these votes.
-- Every vote has a ballot and a result. Left joins keep their order in DuckDB, which is faster.
with results as (
    select results.*, results.is_contested and councils.record_no is not null as is_on_board
    from {{ ref('int_results') }} as results
    left join {{ in_windows(ref('int_councils'), ref('stg_time_windows')) }} as councils
        on results.record_no = councils.record_no
),

changes as (
    select
        ballots.reviewer,
        results.model,
        results.is_first,
        case when not votes.is_self_vote then votes.preference end as preference,
        -- A ballot's k preferences have a fixed sum, so each varies k / (k - 1) times as much.
        ballots.peer_vote_count / greatest(ballots.peer_vote_count - 1, 1) as inflation,
        votes.is_counted and results.is_on_board as is_on_board,
        results.vote_count,
        ballots.response_count,
        case
            when results.vote_count = 1 then -results.borda_score
            else (results.borda_score - votes.points) / nullif(results.vote_count - 1, 0)
        end as borda_change
    from {{ ref('int_votes') }} as votes
    left join {{ ref('int_ballot_audits') }} as ballots on {{ same_review('votes', 'ballots') }}
    left join results on {{ same_response('votes', 'results') }}
)

select
    reviewer,
    model,
    is_first,
    count(preference) as n,
    {{ exact_sum('preference') }} as total,
    {{ exact_sum('case when preference is not null then inflation end') }} as weight,
    {{ exact_sum('inflation * preference') }} as weighted_total,
    {{ exact_sum('inflation * preference * preference') }} as weighted_squares,
    {{ count_where('is_on_board and vote_count = 1') }} as lost_events,
    {{ fixed_sum('case when is_on_board then borda_change end', 52) }} as borda_change,
    {{ fixed_sum('case when is_on_board then borda_change / (response_count - 1) end') }}
        as normalized_change
from changes
group by reviewer, model, is_first
