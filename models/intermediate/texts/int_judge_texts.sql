{{ config(materialized='batched', meta={'redo': 'record', 'kind': 'judge'}) }}
-- Grain: one row per judge record that has a text, tokens or a red flag that counts.
with judgements as (
    select record_no from {{ ref('int_judgements') }}
    where {{ in_batch() }}
),

texts as (
    select * from {{ ref('stg_texts') }}
    where {{ in_batch() }}
),

flags as (
    select record_no, 'red flag: ' || name || coalesce(': ' || explanation, '') as reason
    from {{ ref('int_judge_adjustments') }}
    cross join {{ ref('stg_settings') }}
    where {{ in_batch() }} and kind = 'red_flag' and is_counted and publish_text
),

flagged as (
    {{ joined_reasons('flags', ['record_no']) }}
)

select
    judgements.record_no,
    texts.description,
    texts.input,
    texts.output,
    texts.expected,
    coalesce(texts.reason, flagged.reason) as reason,
    texts.input_tokens,
    texts.output_tokens
from judgements
left join texts on judgements.record_no = texts.record_no
left join flagged on judgements.record_no = flagged.record_no
where texts.record_no is not null or flagged.record_no is not null
