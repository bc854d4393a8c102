{{ config(schema='intermediate', meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records, band, category, model and dimension.
-- It takes the scores that enter the rubric leaderboard.
-- The rows with no dimension total the final scores, and count those that met a ceiling.
with marks as (
    select marks.* from {{ ref('int_marks') }} as marks
    cross join {{ source('policy', 'settings') }} as settings
    where
        {{ in_batch() }}
        and marks.basis != 'partial'
        and not (marks.is_self_review and settings.exclude_self_votes)
),

models as (
    select record_no, response_no, model from {{ ref('int_responses') }}
    where {{ in_batch() }}
),

responses as (
    select models.record_no, models.response_no, models.model, bands.band, bands.category
    from models
    inner join {{ ref('int_council_bands') }} as bands on models.record_no = bands.record_no
),

other_scores as (
    select * from {{ ref('int_other_scores') }}
    where {{ in_batch() }}
),

-- Totalled a column per dimension, and only then turned into rows.
totals as (
    select
        {{ block_of('marks.record_no') }} as block_no,
        responses.band,
        responses.category,
        responses.model,
        {% for name in rubric_dimensions() + ['final_score'] %}
            count(marks.{{ name }}) as {{ name }}_count,
            sum(marks.{{ name }}) as {{ name }}_total,
        {% endfor %}
        {{ count_where('marks.base_score > marks.ceiling') }} as hit_count
    from marks
    inner join responses on {{ same_response('marks', 'responses') }}
    group by 1, 2, 3, 4
)

{% for name in rubric_dimensions() + ['final_score'] %}
    select
        block_no,
        band,
        category,
        model,
        {{ 'cast(null as string)' if loop.last else "'" ~ name ~ "'" }} as dimension,
        {{ name }}_count as score_count,
        -- Left to the union, DuckDB would round every total to the final score's two places.
        cast({{ name }}_total as decimal(38, 6)) as score_total,
        {{ 'hit_count' if loop.last else 'cast(null as bigint)' }} as hit_count
    from totals
    where {{ name }}_count > 0

    union all
{% endfor %}

select
    {{ block_of('other_scores.record_no') }} as block_no,
    responses.band,
    responses.category,
    responses.model,
    other_scores.dimension,
    count(*) as score_count,
    sum(other_scores.score) as score_total,
    cast(null as bigint) as hit_count
from other_scores
inner join marks on {{ same_mark('other_scores', 'marks') }}
inner join responses on {{ same_response('other_scores', 'responses') }}
group by 1, 2, 3, 4, 5
