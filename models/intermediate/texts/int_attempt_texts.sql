{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per attempt that has a text or tokens, however many records repeat them.
{% set key = ['run_id', 'model', 'suite_id', 'case_id', 'attempt', 'rolling_at'] %}
{% set shared = ['description', 'input', 'output', 'expected'] %}

with records as (
    select
        {{ key | join(', ') }},
        record_no,
        is_human,
        metric || coalesce(' (' || grader || ')', '') as label
    from {{ ref('int_grades') }}
    where {{ in_batch() }}

    union all

    select
        {{ key[:-1] | join(', ') }}, null as rolling_at, record_no, false as is_human, null as label
    from {{ ref('int_attempts') }}
    where {{ in_batch() }}
),

texts as (
    select * from {{ ref('stg_texts') }}
    where record_no in (select records.record_no from records)
),

-- Each text is that of the last record to give it, or else of a person's label.
attempts as (
    select
        records.{{ key | join(', records.') }},
        {% for name in shared %}
            {% set giver = 'case when texts.' ~ name ~ ' is not null then records.record_no end' %}
            coalesce(max(case when not records.is_human then {{ giver }} end), max({{ giver }}))
                as {{ name }}_no,
        {% endfor %}
        max(texts.input_tokens) as input_tokens,
        max(texts.output_tokens) as output_tokens
    from records
    inner join texts on records.record_no = texts.record_no
    group by records.{{ key | join(', records.') }}
),

-- A reason that several metrics give is said once. One that the case itself gives needs no label.
labelled as (
    select
        records.{{ key | join(', records.') }},
        case
            when count(records.label) < count(*) then texts.reason
            else {{ joined_texts('records.label', "', '") }} || ': ' || texts.reason
        end as reason
    from records
    inner join texts on records.record_no = texts.record_no
    where texts.reason is not null
    group by records.{{ key | join(', records.') }}, texts.reason
),

reasons as (
    {{ joined_reasons('labelled', key) }}
)

select
    attempts.{{ key | join(', attempts.') }},
    {% for name in shared %}
        {{ name }}_texts.{{ name }},
    {% endfor %}
    reasons.reason,
    attempts.input_tokens,
    attempts.output_tokens
from attempts
{% for name in shared %}
    left join texts as {{ name }}_texts on attempts.{{ name }}_no = {{ name }}_texts.record_no
{% endfor %}
left join reasons on {{ same_attempt('attempts', 'reasons') }}
