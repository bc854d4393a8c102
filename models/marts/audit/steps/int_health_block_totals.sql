{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records and dimension. Sums are in fixed point.
-- Beside the dimensions stand `(holistic)` scores and the rubric's `(weighted)` ones.
{% set scores = {
    '(holistic)': 'holistic_score',
    '(weighted)': "case when basis = 'rubric' then final_score end",
} %}
{% for name in rubric_dimensions() %}
    {% do scores.update({name: name}) %}
{% endfor %}

with marks as (
    select * from {{ ref('int_marks') }}
    where {{ in_batch() }} and basis is not null and not is_self_review
),

other_scores as (
    select * from {{ ref('int_other_scores') }}
    where {{ in_batch() }}
),

lengths as (
    select record_no, response_no, log2(text_length) as log_length
    from {{ ref('int_responses') }}
    where {{ in_batch() }} and text_length > 0
),

responses as (
    select
        record_no,
        response_no,
        {% for score in scores.values() %}
            var_samp(cast({{ score }} as double)) as variance_{{ loop.index }},
        {% endfor %}
        avg(cast(conciseness as double)) as conciseness
    from marks
    group by record_no, response_no
),

paired as (
    select
        responses.*,
        case when lengths.log_length is not null then responses.conciseness end as x,
        case when responses.conciseness is not null then lengths.log_length end as y
    from responses
    left join lengths on {{ same_response('responses', 'lengths') }}
),

blocks as (
    select
        {{ block_of('record_no') }} as block_no,
        {% for score in scores %}
            count(variance_{{ loop.index }}) as count_{{ loop.index }},
            {{ fixed_sum('variance_' ~ loop.index, 36) }} as total_{{ loop.index }},
        {% endfor %}
        {{ fixed_moments('x', 'score', 36) }},
        {{ fixed_moments('y', 'length', 36) }},
        {{ fixed_sum('x * y', 36) }} as cross_total
    from paired
    group by 1
),

other_variances as (
    select
        other_scores.record_no,
        other_scores.dimension,
        var_samp(cast(other_scores.score as double)) as variance
    from other_scores
    inner join {{ ref('int_marks') }} as marks on {{ same_mark('other_scores', 'marks') }}
    where marks.basis is not null and not marks.is_self_review
    group by other_scores.record_no, other_scores.response_no, other_scores.dimension
),

variances as (
    {% for name in scores %}
        select
            block_no,
            '{{ name }}' as dimension,
            count_{{ loop.index }} as variance_count,
            total_{{ loop.index }} as variance_total
        from blocks

        union all
    {% endfor %}

    select
        {{ block_of('record_no') }} as block_no,
        dimension,
        count(variance) as variance_count,
        {{ fixed_sum('variance', 36) }} as variance_total
    from other_variances
    group by 1, 2
)

select
    variances.block_no,
    variances.dimension,
    variances.variance_count,
    variances.variance_total,
    blocks.score_count,
    blocks.score_total,
    blocks.score_squares,
    blocks.length_count,
    blocks.length_total,
    blocks.length_squares,
    blocks.cross_total
from variances
left join blocks on variances.block_no = blocks.block_no and variances.dimension = 'conciseness'
