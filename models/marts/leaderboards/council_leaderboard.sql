-- Grain: one row per time window, category and model.
-- The order is by normalized Borda: raw points would reward sitting in large councils.
{% set key = ['time_window', 'category', 'model'] %}

with totals as (
    select
        *,
        normalized_total / normalized_count as normalized_borda,
        {{ interval_of('normalized', 0, 1) }} as estimate
    from {{ ref('int_council_totals') }}
    where normalized_count > 0
),

ranked as (
    select
        *,
        {{ rank_by('normalized_borda', 'category') }} as final_rank,
        {{ rank_by('aggregate_borda', 'category') }} as raw_rank
    from totals
)

select
    ranked.time_window,
    ranked.category,
    ranked.model,
    ranked.aggregate_borda,
    ranked.normalized_borda,
    ranked.total_votes,
    ranked.total_wins,
    ranked.normalized_count as appearances,
    ranked.final_rank,
    ranked.raw_rank,
    {{ confidence('ranked.total_votes', 'ranked.possible_votes') }} as confidence,
    {{ interval_columns('ranked.estimate') }},
    {{ rank_range('ranked.final_rank', 'ranges') }},
    ranked.mean_position,
    settings.hybrid_alpha * ranked.normalized_borda
    + (1 - settings.hybrid_alpha) * (ranked.contested_mean_score - 1) / 9 as hybrid_score,
    ranked.mean_cost_usd,
    latencies.p50_latency_ms,
    latencies.p95_latency_ms
from ranked
left join {{ ref('int_rank_ranges') }} as ranges
    on ranges.board = 'council' and {{ same('ranked', 'ranges', key) }}
left join {{ ref('int_council_latencies') }} as latencies on {{ same('ranked', 'latencies', key) }}
cross join {{ source('policy', 'settings') }} as settings
