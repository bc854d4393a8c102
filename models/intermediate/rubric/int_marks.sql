-- Grain: one row per review and response that it ranks or scores.
-- The rubric method. `basis` and the scores are null where the review gives no usable score.
{% set dimensions = rubric_dimensions() %}

with marks as (
    select * from {{ ref('stg_marks') }}
    where {{ in_batch() }}
),

accuracies as (
    select distinct accuracy from {{ ref('stg_marks') }}
    where {{ in_batch() }}
),

other_scores as (
    select * from {{ ref('int_other_scores') }}
    where {{ in_batch() }}
),

chosen_rubrics as (
    select record_no, rubric from {{ ref('int_councils') }}
    where {{ in_batch() }} and rubric is not null
),

own_responses as (
    select record_no, review_no, own_response_no from {{ ref('int_reviews') }}
    where {{ in_batch() }}
),

failures as (
    select record_no, response_no from {{ ref('int_responses') }}
    where {{ in_batch() }} and safety_failed
),

weights as (
    select rubric, dimension, {{ in_billionths('weight') }} as weight
    from {{ source('policy', 'rubric_weights') }}
),

ceilings as (
    select * from {{ source('policy', 'accuracy_ceilings') }}
),

rubrics as (
    select
        rubric,
        {% for name in dimensions %}
            max(case when dimension = '{{ name }}' and weight > 0 then weight end) as {{ name }},
        {% endfor %}
        {{ count_where('weight > 0') }} as weighted_count
    from weights
    group by rubric
),

-- A key that no rubric names is no score. The ceiling always names accuracy.
rules as (
    select
        {% for name in dimensions %}
            bool_or(weights.dimension = '{{ name }}' or '{{ name }}' = 'accuracy')
                as names_{{ name }},
        {% endfor %}
        max(settings.safety_score_cap) as safety_score_cap,
        max(ceilings.ceiling) as open_ceiling
    from weights
    cross join {{ source('policy', 'settings') }} as settings
    inner join ceilings on {{ on_step(10, 'ceilings') }}
),

-- Few accuracies occur, so each is looked up once.
accuracy_ceilings as (
    select accuracies.accuracy, ceilings.ceiling
    from accuracies
    inner join ceilings on {{ on_step('accuracies.accuracy', 'ceilings') }}
),

other_checks as (
    select
        record_no,
        review_no,
        response_no,
        min(score) as lowest_score
    from other_scores
    group by record_no, review_no, response_no
),

other_sums as (
    select
        other_scores.record_no,
        other_scores.review_no,
        other_scores.response_no,
        weights.rubric,
        {{ total_of(weighted('other_scores.score', 'weights.weight')) }} as weighted_sum,
        count(*) as weighted_count
    from other_scores
    inner join weights on other_scores.dimension = weights.dimension and weights.weight > 0
    group by all
),

scores as (
    select
        marks.record_no,
        marks.review_no,
        marks.response_no,
        marks.ranked_slot,
        marks.notes,
        coalesce(marks.score, marks.overall) as holistic_score,
        {% for name in dimensions %}
            case when rules.names_{{ name }} then marks.{{ name }} end as {{ name }},
        {% endfor %}
        least(marks.score, marks.overall, other_checks.lowest_score) as lowest_other_score,
        coalesce(
            chosen_rubrics.rubric,
            case when marks.relevance is null then 'original' else 'default' end
        ) as rubric,
        rules.safety_score_cap,
        rules.open_ceiling
    from marks
    cross join rules
    left join chosen_rubrics on marks.record_no = chosen_rubrics.record_no
    left join other_checks on {{ same_mark('marks', 'other_checks') }}
),

weighed as (
    select
        scores.*,
        -- Null when the evaluation is empty; 0 when a score in it is off the scale.
        least(scores.lowest_other_score, scores.{{ dimensions | join(', scores.') }})
            as lowest_score,
        coalesce(other_sums.weighted_sum, 0)
        {% for name in dimensions %}
            + coalesce({{ weighted('scores.' ~ name, 'rubrics.' ~ name) }}, 0)
        {% endfor %} as weighted_sum,
        coalesce(other_sums.weighted_count, 0)
        {% for name in dimensions %}
            + cast(scores.{{ name }} is not null and rubrics.{{ name }} is not null as integer)
        {% endfor %} = rubrics.weighted_count as is_whole
    from scores
    inner join rubrics on scores.rubric = rubrics.rubric
    left join other_sums
        on {{ same_mark('scores', 'other_sums') }} and scores.rubric = other_sums.rubric
),

based as (
    select
        weighed.*,
        coalesce(weighed.lowest_score > 0, false) as is_scored,
        case
            when weighed.is_whole or weighed.holistic_score is null
                then {{ weighted_as_score('weighed.weighted_sum') }}
            else {{ as_score('weighed.holistic_score') }}
        end as base_score,
        coalesce(accuracy_ceilings.ceiling, weighed.open_ceiling) as ceiling,
        case when failures.record_no is not null then weighed.safety_score_cap end as safety_cap,
        coalesce(own_responses.own_response_no = weighed.response_no, false) as is_self_review
    from weighed
    left join accuracy_ceilings on weighed.accuracy = accuracy_ceilings.accuracy
    left join failures on {{ same_response('weighed', 'failures') }}
    inner join own_responses on {{ same_review('weighed', 'own_responses') }}
)

select
    record_no,
    review_no,
    response_no,
    is_self_review,
    ranked_slot,
    coalesce(lowest_score = 0, false) as is_spoiled,
    rubric,
    case
        when not is_scored then null
        when is_whole then 'rubric'
        when holistic_score is not null then 'holistic'
        else 'partial'
    end as basis,
    case when is_scored then base_score end as base_score,
    ceiling,
    case when is_scored then least(base_score, ceiling, safety_cap) end as final_score,
    {% for name in ['holistic_score'] + dimensions %}
        case when is_scored then {{ name }} end as {{ name }},
    {% endfor %}
    notes
from based
