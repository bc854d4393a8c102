{{ config(materialized='view') }}
-- Grain: one row per board, category, model, run, item and attempt; with no run, and time.
-- An attempt can stand in several categories of a board. Its cost and tokens stand in only one.
{% set attempt = ['run_id', 'model', 'suite_id', 'case_id', 'attempt'] %}
{% set texts = ['description', 'input', 'output', 'expected', 'reason'] %}

with places as (
    select
        'suites' as board, suite_id as category, case_id as item_id, run_id, model,
        recorded_suite_id as suite_id, case_id, attempt, null as rolling_at, is_first
    from {{ ref('case_results') }}

    union all

    select distinct
        'metrics' as board, suite_id as category, case_id as item_id, {{ attempt | join(', ') }},
        rolling_at, true as is_first
    from (
        select {{ attempt | join(', ') }}, rolling_at from {{ ref('int_values') }}
        union all
        select {{ attempt | join(', ') }}, null as rolling_at from {{ ref('int_attempts') }}
    ) as graded

    union all

    select distinct
        'metrics' as board,
        members.group_id as category,
        graded.suite_id || '/' || graded.case_id as item_id,
        graded.{{ attempt | join(', graded.') }},
        graded.rolling_at,
        false as is_first
    from {{ ref('int_values') }} as graded
    inner join {{ ref('int_suite_groups') }} as members
        on {{ same('graded', 'members', ['run_id', 'suite_id']) }}
),

runs as (
    select distinct run_id, model, run_at from {{ ref('int_run_models') }}
),

details as (
    select
        places.board,
        places.category,
        places.model,
        places.run_id,
        places.item_id,
        places.attempt,
        case
            when places.board = 'metrics' and places.run_id = '(none)' then places.rolling_at
            else runs.run_at
        end as recorded_at,
        texts.{{ texts | join(', texts.') }},
        tagged.tags,
        case when places.is_first then costs.cost_usd end as cost_usd,
        costs.latency_ms,
        case when places.is_first then texts.input_tokens end as input_tokens,
        case when places.is_first then texts.output_tokens end as output_tokens
    from places
    left join runs on {{ same('places', 'runs', ['run_id', 'model']) }}
    left join {{ ref('int_case_tags') }} as tagged on {{ same('places', 'tagged', attempt[:-1]) }}
    left join {{ ref('int_attempt_costs') }} as costs on {{ same_attempt('places', 'costs') }}
    left join {{ ref('int_attempt_texts') }} as texts on {{ same_attempt('places', 'texts') }}

    {% for board, relation, is_counted in [
        ('council', ref('int_results'), 'is_contested'),
        ('rubric', ref('int_response_scores'), 'score_count > 0'),
    ] %}
        union all

        select
            '{{ board }}' as board,
            councils.category,
            scored.model,
            '(none)' as run_id,
            councils.event_id as item_id,
            1 as attempt,
            councils.recorded_at,
            null as description,
            shared.input,
            own.output,
            null as expected,
            -- A written review is of the whole council, and knows each response by its label.
            coalesce(
                own.reason,
                left(
                    'This is Response ' || responses.label || '.' || chr(10) || shared.reason,
                    settings.max_text_length
                )
            ) as reason,
            councils.tags,
            scored.cost_usd,
            scored.latency_ms,
            null as input_tokens,
            null as output_tokens
        from {{ relation }} as scored
        inner join {{ ref('int_councils') }} as councils on scored.record_no = councils.record_no
        left join {{ ref('int_responses') }} as responses
            on {{ same_response('scored', 'responses') }}
        left join {{ ref('int_council_texts') }} as own on {{ same_response('scored', 'own') }}
        left join {{ ref('int_council_texts') }} as shared
            on scored.record_no = shared.record_no and shared.response_no is null
        cross join {{ ref('stg_settings') }} as settings
        where scored.{{ is_counted }}
    {% endfor %}

    union all

    select
        'judge' as board,
        judgements.skill as category,
        judgements.model,
        '(none)' as run_id,
        judgements.evaluation_id as item_id,
        1 as attempt,
        judgements.recorded_at,
        texts.{{ texts | join(', texts.') }},
        judgements.tags,
        judgements.cost_usd,
        judgements.latency_ms,
        texts.input_tokens,
        texts.output_tokens
    from {{ ref('int_judgements') }} as judgements
    left join {{ ref('int_judge_texts') }} as texts on judgements.record_no = texts.record_no
)

select *, coalesce(input_tokens + output_tokens, input_tokens, output_tokens) as tokens
from details
