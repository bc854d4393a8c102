{{ config(meta={'scope': 'record', 'kind': 'judge'}) }}
-- Grain: one row per evaluation and red flag or bonus.
with adjustments as (
    select * from {{ ref('int_judge_adjustments') }}
    where {{ in_batch() }}
),

judgements as (
    select * from {{ ref('int_judgements') }}
    where {{ in_batch() }}
)

select
    judgements.evaluation_id,
    adjustments.kind,
    adjustments.name,
    adjustments.points,
    adjustments.is_counted,
    adjustments.explanation,
    judgements.recorded_at,
    judgements.source_file,
    judgements.line,
    adjustments.record_no
from adjustments
inner join judgements on adjustments.record_no = judgements.record_no
