-- Grain: one row per suite, metric and grader that gave a value to an attempt that people labelled.
with attempts as (
    select
        *,
        cast(dense_rank() over (order by run_id, model, case_id) as bigint) as item_no
    from {{ ref('int_labelled_attempts') }}
),

graders as (
    select
        suite_id,
        metric,
        grader,
        {{ collect(['model', 'draw_no', 'item_no', 'grade', 'label']) }} as attempts,
        bool_and(is_verdict) as are_verdicts
    from attempts
    group by suite_id, metric, grader
),

labels as (
    select distinct
        suite_id,
        metric,
        cast(dense_rank() over (order by run_id, model, case_id, attempt, rolling_at) as bigint)
            as attempt_no,
        person,
        label
    from {{ ref('int_label_pairs') }}
),

people as (
    select
        suite_id,
        metric,
        interval_alpha({{ collect(['attempt_no', 'label']) }}) as human_agreement
    from labels
    group by suite_id, metric
),

audited as (
    select
        graders.suite_id,
        graders.metric,
        graders.grader,
        audit_grader(
            graders.attempts, metrics.scale_min, metrics.scale_max,
            cast(metrics.shares_from as double), graders.are_verdicts,
            settings.max_agreement_values, settings.min_labels
        ) as found,
        people.human_agreement
    from graders
    inner join people on {{ same('graders', 'people', ['suite_id', 'metric']) }}
    inner join {{ ref('int_metrics') }} as metrics
        on {{ same('graders', 'metrics', ['suite_id', 'metric']) }}
    cross join {{ ref('stg_settings') }} as settings
)

select
    suite_id,
    metric,
    grader,
    found.labelled_count,
    found.bias,
    found.bias_ci_low,
    found.bias_ci_high,
    found.correlation,
    found.correlation_ci_low,
    found.correlation_ci_high,
    found.agreement,
    found.kappa,
    found.true_positive_rate,
    found.true_negative_rate,
    human_agreement,
    found.misjudged_model,
    found.model_bias,
    found.model_bias_ci_low,
    found.model_bias_ci_high
from audited
