{{ config(meta={'scope': 'window', 'kind': 'case'}) }}
-- Grain: one row per time window, suite and pair of models, over the cases that they share.
with standing as (
    select time_window, suite_id, model, run_id from {{ ref('int_standing_runs') }}
),

-- The same run usually stands in several windows; it is compared once.
runs as (
    select
        suite_id,
        model,
        run_id,
        row_number() over (order by model, suite_id, run_id) as run_no
    from standing
    group by suite_id, model, run_id
),

numbered as (
    select standing.time_window, standing.suite_id, standing.model, runs.run_no
    from standing
    inner join runs on {{ same('standing', 'runs', ['suite_id', 'model', 'run_id']) }}
),

cases as (
    select runs.run_no, scores.suite_id, scores.case_id, scores.case_score
    from {{ ref('case_scores') }} as scores
    inner join runs on {{ same('scores', 'runs', ['suite_id', 'model', 'run_id']) }}
),

differences as (
    select
        a.run_no as run_a,
        b.run_no as run_b,
        {{ fixed_moments('a.case_score - b.case_score', 'score') }}
    from cases as a
    inner join cases as b on {{ same('a', 'b', ['suite_id', 'case_id']) }} and a.run_no < b.run_no
    group by 1, 2
)

select
    a.time_window,
    a.suite_id,
    a.model as model_a,
    b.model as model_b,
    {{ summed_moments('score') }}
from differences
inner join numbered as a on differences.run_a = a.run_no
inner join numbered as b on differences.run_b = b.run_no and a.time_window = b.time_window
group by 1, 2, 3, 4
