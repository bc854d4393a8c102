{{ config(materialized='batched', meta={'redo': 'record', 'kind': 'council'}) }}
-- Grain: one row per council and pair of its models that meet on a ballot.
-- Each pair of counted votes is a game. A response that failed the safety gate loses.
with votes as (
    select record_no, review_no, response_no, case when safety_failed then 1e9 else slot end as slot
    from {{ ref('int_votes') }}
    where {{ in_batch() }} and is_counted
),

responses as (
    select record_no, response_no, model from {{ ref('int_responses') }}
    where {{ in_batch() }}
),

games as (
    select
        earlier.record_no,
        earlier.response_no as earlier_no,
        later.response_no as later_no,
        cast(count(*) as double) as games,
        sum(sign(later.slot - earlier.slot)) as earlier_lead
    from votes as earlier
    inner join votes as later
        on {{ same_review('earlier', 'later') }} and earlier.response_no < later.response_no
    group by 1, 2, 3
)

-- Every row matches. The joins are left ones so that DuckDB keeps their order, which is faster.
select
    games.record_no,
    least(a.model, b.model) as model_a,
    greatest(a.model, b.model) as model_b,
    games.games,
    (games.games + case when a.model < b.model then 1 else -1 end * games.earlier_lead) / 2 as wins
from games
left join responses as a on games.record_no = a.record_no and games.earlier_no = a.response_no
left join responses as b on games.record_no = b.record_no and games.later_no = b.response_no
