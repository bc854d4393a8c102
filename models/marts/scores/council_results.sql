{{ config(meta={'scope': 'record', 'kind': 'council'}) }}
-- Grain: one row per event and model.
with responses as (
    select * from {{ ref('int_responses') }}
    where {{ in_batch() }}
),

councils as (
    select * from {{ ref('int_councils') }}
    where {{ in_batch() }}
),

votes as (
    select
        record_no,
        response_no,
        count(*) as vote_count,
        {{ count_where('is_win') }} as win_count,
        {{ exact_sum('points', 52) }} as points,
        sum(slot) as slot_total  -- halves add exactly
    from {{ ref('int_votes') }}
    where {{ in_batch() }} and is_counted
    group by record_no, response_no
),

scores as (
    select
        record_no,
        response_no,
        count(*) as score_count,
        sum(final_score) as score_total
    from {{ ref('int_counted_scores') }}
    group by record_no, response_no
),

ballots as (
    select record_no, own_response_no, ballot_source from {{ ref('int_ballots') }}
    where {{ in_batch() }}
),

ballot_counts as (
    select record_no, count(*) as ballot_count
    from ballots
    where ballot_source != 'abstained'
    group by record_no
),

tallied as (
    select
        responses.record_no,
        responses.response_no,
        responses.model,
        responses.safety_failed,
        coalesce(votes.points / votes.vote_count, 0e0) as borda_score,
        coalesce(votes.vote_count, 0) as vote_count,
        coalesce(votes.win_count, 0) as win_count,
        1 + votes.slot_total / votes.vote_count as mean_position
    from responses
    left join votes on {{ same_response('responses', 'votes') }}
),

{% set standing %}
    safety_failed asc, vote_count = 0 asc, {{ at_nine_places('borda_score') }} desc
{% endset %}

ranked as (
    select
        *,
        rank() over (partition by record_no order by {{ standing }}) as final_rank,
        row_number() over (
            partition by record_no order by {{ standing }}, win_count desc, model asc
        ) as place
    from tallied
),

placed as (
    select
        ranked.*,
        councils.event_id,
        councils.category,
        councils.response_count,
        councils.recorded_at,
        councils.source_file,
        councils.line,
        councils.review_count - cast(
            settings.exclude_self_votes and ballots.record_no is not null as integer
        ) as possible_votes
    from ranked
    inner join councils on ranked.record_no = councils.record_no
    left join ballots
        on ranked.record_no = ballots.record_no and ranked.response_no = ballots.own_response_no
    cross join {{ source('policy', 'settings') }} as settings
)

select
    placed.event_id,
    placed.model,
    placed.borda_score,
    {{ ratio('placed.borda_score', 'placed.response_count - 1') }} as normalized_borda,
    placed.vote_count,
    placed.win_count,
    cast(placed.final_rank as integer) as final_rank,
    cast(placed.place as integer) as place,
    case
        when ballot_counts.ballot_count > 1
            then {{ confidence('placed.vote_count', 'placed.possible_votes') }}
        else 'low'
    end as confidence,
    placed.safety_failed,
    placed.possible_votes,
    placed.mean_position,
    {{ ratio('scores.score_total * 100', 'scores.score_count * 100') }} as mean_score,
    coalesce(scores.score_count, 0) as score_count,
    placed.response_count,
    responses.label,
    responses.display_position,
    responses.text_length,
    responses.cost_usd,
    responses.latency_ms,
    placed.category,
    placed.recorded_at,
    placed.source_file,
    placed.line,
    placed.record_no,
    placed.response_no
from placed
inner join responses on {{ same_response('placed', 'responses') }}
left join scores on {{ same_response('placed', 'scores') }}
left join ballot_counts on placed.record_no = ballot_counts.record_no
cross join {{ source('policy', 'settings') }} as settings
