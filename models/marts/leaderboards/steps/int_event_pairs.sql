{{ config(meta={'scope': 'record', 'kind': 'council'}) }}
-- Grain: one row per event and pair of its models.
-- Each pair of counted votes on a ballot is a game. A response that failed the safety gate loses.
with contests as (
    select record_no, response_no, model, normalized_borda, mean_score
    from {{ ref('int_contests') }}
),

votes as (
    select
        record_no,
        review_no,
        response_no,
        case when safety_failed then 1e9 else slot end as slot
    from {{ ref('int_votes') }}
    where {{ in_batch() }} and is_counted
),

games as (
    select
        earlier.record_no,
        earlier.response_no as earlier_no,
        later.response_no as later_no,
        count(*) as games,
        sum(sign(later.slot - earlier.slot)) as earlier_lead
    from votes as earlier
    inner join votes as later
        on {{ same_review('earlier', 'later') }} and earlier.response_no < later.response_no
    group by 1, 2, 3
)

select
    a.record_no,
    a.model as model_a,
    b.model as model_b,
    a.normalized_borda - b.normalized_borda as borda_difference,
    a.mean_score - b.mean_score as score_difference,
    cast(games.games as double) as games,
    (games.games + sign(b.response_no - a.response_no) * games.earlier_lead) / 2e0 as wins
from contests as a
inner join contests as b on a.record_no = b.record_no and a.model < b.model
left join games
    on
        a.record_no = games.record_no
        and least(a.response_no, b.response_no) = games.earlier_no
        and greatest(a.response_no, b.response_no) = games.later_no
