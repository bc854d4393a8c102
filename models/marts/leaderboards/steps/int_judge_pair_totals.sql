{{ config(meta={'scope': 'window', 'kind': 'judge'}) }}
-- Grain: one row per time window, skill and pair of models, over the tasks that they share.
with tasks as (
    select
        slices.time_window,
        {{ slice_category('scores.skill') }} as skill,
        scores.task_id,
        scores.model,
        {{ ratio('sum(scores.final_score)', 'count(*)') }} as score
    from {{ ref('judge_scores') }} as scores
    inner join {{ source('policy', 'time_windows') }} as bands
        on {{ in_band('scores.recorded_at') }}
    inner join {{ ref('int_slices') }} as slices on bands.band <= slices.band
    where scores.task_id is not null
    group by 1, 2, 3, 4
)

select
    a.time_window,
    a.skill,
    a.model as model_a,
    b.model as model_b,
    count(*) as score_count,
    {{ exact_sum('a.score - b.score') }} as score_total,
    {{ exact_sum('(a.score - b.score) * (a.score - b.score)') }} as score_squares
from tasks as a
inner join tasks as b
    on {{ same('a', 'b', ['time_window', 'skill', 'task_id']) }} and a.model < b.model
group by 1, 2, 3, 4
