-- Grain: one row per suite, metric and grader that gave a value to an attempt that people labelled.
{% set within = 'over (partition by suite_id, metric order by run_id, model, case_id' %}

with numbered as (
    select
        *,
        cast(dense_rank() {{ within }}) as bigint) as item_no,
        cast(dense_rank() {{ within }}, attempt, rolling_at) as bigint) as attempt_no,
        -- The answers of several systems to one question are one draw.
        coalesce(
            'cluster ' || min(cluster_id) over (partition by suite_id, metric, case_id),
            'item ' || case_id
        ) as draw
    from {{ ref('int_label_pairs') }}
),

graders as (
    select
        suite_id,
        metric,
        grader,
        {{ collect(['draw', 'item_no', 'attempt_no', 'grade', 'label']) }} as pairs
    from numbered
    where grader is not null
    group by suite_id, metric, grader
),

people as (
    select
        suite_id,
        metric,
        interval_alpha({{ collect(['attempt_no', 'label']) }}) as human_agreement
    from (select distinct suite_id, metric, attempt_no, person, label from numbered) as labels
    group by suite_id, metric
),

audited as (
    select
        graders.suite_id,
        graders.metric,
        graders.grader,
        audit_grader(
            graders.pairs, metrics.scale_min, metrics.scale_max,
            cast(metrics.shares_from as double), settings.max_agreement_values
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
    human_agreement
from audited
