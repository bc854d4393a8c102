{{ config(meta={'scope': 'window', 'kind': 'judge'}) }}
-- Grain: one row per time window, skill and model.
with banded as (
    select
        bands.band,
        scores.skill,
        scores.model,
        {{ fixed_moments('cast(scores.final_score as double)', 'score') }},
        sum(cast(scores.final_score * 100 as bigint)) as hundredths,
        count(scores.cost_usd) as cost_count,
        sum(scores.cost_usd) as cost_total
    from {{ ref('judge_scores') }} as scores
    inner join {{ source('policy', 'time_windows') }} as bands
        on {{ in_band('scores.recorded_at') }}
    group by 1, 2, 3
)

select
    slices.time_window,
    {{ slice_category('banded.skill') }} as skill,
    banded.model,
    {{ summed_moments('score') }},
    {{ total_of('banded.hundredths') }} as hundredths,
    {{ ratio('sum(banded.cost_total)', 'sum(banded.cost_count)') }} as mean_cost_usd
from banded
inner join {{ ref('int_slices') }} as slices on banded.band <= slices.band
group by 1, 2, 3
