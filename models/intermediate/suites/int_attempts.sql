{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per attempt at a case. An error is an attempt too; a person's label is none.
with cases as (
    select * from {{ ref('stg_cases') }}
    where {{ in_batch() }} and not is_human
),

models as (
    select * from {{ ref('int_run_models') }}
    where {{ in_batch() }}
)

select
    cases.run_id,
    models.model,
    cases.suite_id,
    cases.case_id,
    {{ numbered_attempt('cases.attempt') }} as attempt,
    case when words.value = 1 then 'pass' else cases.classification end as classification,
    {{ case_accuracy('cases') }} as accuracy,
    cast(coalesce(cases.credit, credits.credit, {{ case_accuracy('cases') }}) as decimal(7, 6))
        as credit,
    cases.cost_usd,
    cases.latency_ms,
    cases.grader,
    cases.cluster_id,
    cases.tags,
    cases.recorded_at,
    cases.source_file,
    cases.line,
    cases.record_no
from cases
inner join models on {{ same('cases', 'models', ['run_id', 'model_id', 'variant']) }}
left join {{ ref('stg_verdict_words') }} as words on cases.classification = words.word
left join {{ ref('stg_failure_credits') }} as credits
    on case when words.value = 1 then 'pass' else cases.classification end = credits.classification
