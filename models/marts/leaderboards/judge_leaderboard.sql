-- Grain: one row per time window, skill and model.
with totals as (
    select
        *,
        {{ ratio('hundredths', '100 * score_count') }} as mean_score,
        -- Rounded half up in whole numbers: as a double, the mean of 8.99 and 9.00 rounds down.
        {{ quotient('2 * hundredths + score_count', '2 * score_count') }} * 0.01 as rounded_score,
        {{ interval_of('score', 1, 10) }} as estimate
    from {{ ref('int_judge_totals') }}
),

ranked as (
    select *, {{ rank_by('mean_score', 'skill') }} as final_rank from totals
)

select
    ranked.time_window,
    ranked.skill,
    ranked.model,
    ranked.mean_score,
    grades.grade,
    grades.label as grade_label,
    ranked.score_count as evaluation_count,
    ranked.final_rank,
    {{ interval_columns('ranked.estimate') }},
    {{ rank_range('ranked.final_rank', 'ranges') }},
    ranked.mean_cost_usd
from ranked
inner join {{ source('policy', 'grade_bands') }} as grades
    on {{ on_step('ranked.rounded_score', 'grades') }}
left join {{ ref('int_rank_ranges') }} as ranges
    on
        ranges.board = 'judge'
        and ranked.skill = ranges.category
        and {{ same('ranked', 'ranges', ['time_window', 'model']) }}
