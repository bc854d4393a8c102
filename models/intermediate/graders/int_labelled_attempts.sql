-- Grain: one row per labelled attempt, metric and grader that gave it a value.
{% set key = 'run_id, model, suite_id, metric, case_id, attempt, rolling_at, grader' %}

with pairs as (
    {{ numbered_draws(ref('int_label_pairs'), 'suite_id, metric, case_id') }}
)

select
    {{ key }},
    draw_no,
    {{ ordered_mean('grade') }} as grade,
    {{ ordered_mean('label') }} as label,
    bool_and(label in (0, 1)) as is_verdict
from pairs
where grade is not null
group by {{ key }}, draw_no
