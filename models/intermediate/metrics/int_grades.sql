{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per score record or person's label, with its value under the policy.
{% set cell = ['run_id', 'model', 'suite_id', 'metric'] %}

with scores as (
    select * from {{ ref('stg_scores') }}
    where {{ in_batch() }} and not is_human
),

models as (
    select * from {{ ref('int_run_models') }}
    where {{ in_batch() }}
),

labels as (
    select * from {{ ref('int_labels') }}
    where {{ in_batch() }}
),

-- A suite's cases are its metric `pass`.
cased as (
    select distinct run_id, model, suite_id from {{ ref('int_attempts') }}
    where {{ in_batch() }}
),

graded as (
    select distinct scores.run_id, models.model, scores.suite_id, scores.metric
    from scores
    inner join models on {{ same('scores', 'models', ['run_id', 'model_id', 'variant']) }}
),

{% set kept = [
    'record_no', 'run_id', 'suite_id', 'case_id', 'metric', 'grader', 'value', 'word', 'direction',
    'cluster_id', 'tags', 'recorded_at', 'source_file', 'line',
] %}

-- People's labels make the score only where nobody else graded.
grades as (
    select
        scores.{{ kept | join(', scores.') }},
        models.model,
        {{ numbered_attempt('scores.attempt') }} as attempt,
        scores.cost_usd,
        scores.latency_ms,
        false as is_human,
        true as has_a_say
    from scores
    inner join models on {{ same('scores', 'models', ['run_id', 'model_id', 'variant']) }}

    union all

    select
        labels.{{ kept | join(', labels.') }},
        labels.model,
        labels.attempt,
        null as cost_usd,
        null as latency_ms,
        true as is_human,
        graded.metric is null and labels.place_count < 2 as has_a_say
    from labels
    left join graded on {{ same('labels', 'graded', cell) }}
),

checked as (
    select
        grades.*,
        coalesce(grades.value, words.value) as given_value,
        coalesce(
            coalesce(grades.value, words.value) < {{ metric_policy('scale_min') }}
            or coalesce(grades.value, words.value) > {{ metric_policy('scale_max') }},
            false
        ) as is_off_scale,
        cased.run_id is not null as has_cases
    from grades
    left join {{ ref('stg_verdict_words') }} as words on grades.word = words.word
    {{ join_metric_policy('grades', ref('stg_metrics')) }}
    left join cased on {{ same('grades', 'cased', cell[:3]) }}
)

select
    {{ cell | join(', ') }},
    case_id,
    attempt,
    grader,
    is_human,
    case when not is_off_scale then given_value end as value,
    case when is_off_scale then given_value end as off_scale_value,
    has_a_say and not (has_cases and metric = 'pass') as is_counted,
    has_cases,
    direction,
    cost_usd,
    latency_ms,
    cluster_id,
    tags,
    recorded_at,
    -- A score with no run enters a window by its own time, which is part of its key.
    case when run_id = '(none)' then recorded_at end as rolling_at,
    source_file,
    line,
    record_no
from checked
