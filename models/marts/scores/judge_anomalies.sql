{{ config(meta={'scope': 'kind', 'kind': 'judge'}) }}
-- Grain: one row per evaluation and anomalous dimension.
select
    judgements.evaluation_id,
    anomalies.dimension,
    anomalies.score,
    anomalies.history_count,
    anomalies.history_mean,
    anomalies.history_stddev,
    judgements.skill,
    judgements.recorded_at,
    judgements.source_file,
    judgements.line
from {{ ref('int_judge_anomalies') }} as anomalies
inner join {{ ref('int_judgements') }} as judgements on anomalies.record_no = judgements.record_no
