-- Grain: one row per time window, category and model. Each event counts once.
{% set key = ['time_window', 'category', 'model'] %}

with totals as (
    select
        totals.time_window,
        totals.category,
        totals.model,
        totals.score_total / totals.score_count as mean_score,
        totals.score_count as event_count,
        -- The safety gate can cap a score below the scale.
        {{ interval_of(
            'totals.score',
            'case when settings.safety_gate then least(1, settings.safety_score_cap) else 1 end',
            10
        ) }} as estimate
    from {{ ref('int_council_totals') }} as totals
    cross join {{ source('policy', 'settings') }} as settings
    where totals.score_count > 0
),

ranked as (
    select *, {{ rank_by('mean_score', 'category') }} as final_rank from totals
)

select
    ranked.time_window,
    ranked.category,
    ranked.model,
    ranked.mean_score,
    ranked.event_count,
    ranked.final_rank,
    {{ interval_columns('ranked.estimate') }},
    {{ rank_range('ranked.final_rank', 'ranges') }},
    adjusted.z_score,
    adjusted.calibrated_score
from ranked
left join {{ ref('int_rank_ranges') }} as ranges
    on ranges.board = 'rubric' and {{ same('ranked', 'ranges', key) }}
left join {{ ref('int_adjusted_scores') }} as adjusted on {{ same('ranked', 'adjusted', key) }}
