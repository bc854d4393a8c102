{{ config(materialized='ephemeral') }}
-- Grain: one row per event and model.
-- A Borda score says nothing of a lone response, or of one with no vote; those are null here.
select
    record_no,
    response_no,
    model,
    category,
    recorded_at,
    response_count > 1 and vote_count > 0 as is_contested,
    case when response_count > 1 and vote_count > 0 then borda_score end as borda_score,
    case when vote_count > 0 then normalized_borda end as normalized_borda,
    response_count,
    vote_count,
    possible_votes,
    win_count,
    mean_position,
    display_position,
    mean_score,
    cost_usd,
    latency_ms
from {{ ref('council_results') }}
where {{ in_batch() }}
