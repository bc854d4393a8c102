{{ config(meta={'scope': 'window', 'kind': 'judge'}) }}
-- Grain: one row per time window, skill, model and grade.
with banded as (
    select
        bands.band,
        scores.skill,
        scores.model,
        scores.grade,
        count(*) as evaluation_count,
        {{ count_where('scores.is_anomalous') }} as anomalous_count
    from {{ ref('judge_scores') }} as scores
    inner join {{ source('policy', 'time_windows') }} as bands
        on {{ in_band('scores.recorded_at') }}
    group by 1, 2, 3, 4
)

select
    slices.time_window,
    {{ slice_category('banded.skill') }} as skill,
    banded.model,
    banded.grade,
    {{ total_of('banded.evaluation_count') }} as evaluation_count,
    {{ total_of('banded.anomalous_count') }} as anomalous_count
from banded
inner join {{ ref('int_slices') }} as slices on banded.band <= slices.band
group by 1, 2, 3, 4
