-- Each current record is in its mart, under its own key, and the marts hold no other.
{% set attempt = ['run_id', 'model', 'suite_id', 'case_id', 'attempt'] %}

with cases as (
    select
        cases.record_key,
        cases.run_id,
        models.model,
        cases.suite_id,
        cases.case_id,
        cases.attempt
    from {{ ref('stg_cases') }} as cases
    left join {{ ref('int_run_models') }} as models
        on {{ same('cases', 'models', ['run_id', 'model_id']) }}
),

scored as (
    select distinct 'council' as kind, event_id as record_key from {{ ref('council_results') }}

    union all

    select 'judge' as kind, evaluation_id as record_key from {{ ref('judge_scores') }}

    union all

    select 'case' as kind, cases.record_key
    from {{ ref('case_results') }} as results
    left join cases on {{ same('results', 'cases', attempt) }}
)

select
    coalesce(records.kind, scored.kind) as kind,
    records.record_key as unscored_key,
    scored.record_key as stale_key
from {{ ref('stg_records') }} as records
full outer join scored on {{ same('records', 'scored', ['kind', 'record_key']) }}
where records.kind is null or scored.kind is null
