{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per label that a person gave, with the run, system and suite that it belongs to.
-- A label with no run, no variant or no suite takes that of the one run that has its case.
with given as (
    select
        record_no, run_id, model_id, variant, suite_id,
        case_id, attempt, metric, grader, value, word,
        direction, cluster_id, tags, recorded_at, source_file, line
    from {{ ref('stg_scores') }}
    where {{ in_batch() }} and is_human

    union all

    select
        cases.record_no, cases.run_id, cases.model_id, cases.variant, cases.suite_id, cases.case_id,
        cases.attempt, 'pass' as metric, cases.grader,
        cast({{ case_accuracy('cases') }} as double) as value, null as word, null as direction,
        cases.cluster_id, cases.tags, cases.recorded_at, cases.source_file, cases.line
    from {{ ref('stg_cases') }} as cases
    left join {{ ref('stg_verdict_words') }} as words on cases.classification = words.word
    where {{ in_batch() }} and cases.is_human
),

models as (
    select * from {{ ref('int_run_models') }}
    where {{ in_batch() }}
),

labels as (
    select given.*, models.model, {{ numbered_attempt('given.attempt') }} as own_attempt
    from given
    inner join models on {{ same('given', 'models', ['run_id', 'model_id', 'variant']) }}
),

graded as (
    {% for staged in [ref('stg_cases'), ref('stg_scores')] %}
        select
            run_id, model_id, variant, suite_id, case_id,
            case when run_id = '(none)' then recorded_at end as rolling_at
        from {{ staged }}
        where {{ in_batch() }} and not is_human and case_id in (select labels.case_id from labels)
        {{ 'union' if not loop.last }}
    {% endfor %}
),

-- A label is of the scores with no run if it has the time of one, or `calibrate` drew it from them.
-- After that, those that agree with it in name, and then in suite, come first.
candidates as (
    select labels.record_no, graded.run_id, models.model, graded.suite_id
    from labels
    inner join graded on labels.case_id = graded.case_id
    inner join models on {{ same('graded', 'models', ['run_id', 'model_id', 'variant']) }}
    where
        labels.run_id in (graded.run_id, '(none)')
        and labels.suite_id in (graded.suite_id, 'default')
        and labels.model in (models.model, models.base_model)
    qualify
        rank() over (
            partition by labels.record_no
            order by
                graded.run_id = '(none)' and coalesce(
                    labels.recorded_at = graded.rolling_at
                    or contains(labels.tags, '"drawn_by":"calibrate"'),
                    false
                ) desc,
                labels.model = models.model desc,
                labels.suite_id = graded.suite_id desc
        ) = 1
),

places as (
    select
        record_no,
        count(*) as place_count,
        min(run_id) as run_id,
        min(model) as model,
        min(suite_id) as suite_id
    from (select distinct * from candidates) as distinct_places
    group by record_no
)

select
    labels.record_no,
    {% for name in ['run_id', 'model', 'suite_id'] %}
        case when places.place_count = 1 then places.{{ name }} else labels.{{ name }} end
            as {{ name }},
    {% endfor %}
    labels.case_id,
    labels.own_attempt as attempt,
    labels.metric,
    labels.grader,
    labels.value,
    labels.word,
    labels.direction,
    labels.cluster_id,
    labels.tags,
    labels.recorded_at,
    labels.source_file,
    labels.line,
    coalesce(places.place_count, 0) as place_count
from labels
left join places on labels.record_no = places.record_no
