{{ config(meta={'scope': 'kind', 'kind': 'council'}) }}
-- Grain: one row per measure and dimension, over all history.
with dimensions as (
    select
        dimension,
        {{ total_of('variance_count') }} as variance_count,
        {{ unfixed('sum(variance_total)', 36) }} as variance_total,
        {{ summed_moments('score', 36) }},
        {{ summed_moments('length', 36) }},
        {{ unfixed('sum(cross_total)', 36) }} as cross_total
    from {{ ref('int_health_block_totals') }}
    group by dimension
),

stability as (
    select {{ summed_moments('weighted_tau') }}, {{ summed_moments('holistic_tau') }}
    from {{ ref('int_ballot_block_totals') }}
),

spreads as (
    select
        dimension,
        score_count,
        {{ ratio('cross_total - score_total * length_total / score_count', 'score_count - 1') }}
            as covariance,
        {{ sample_variance('score') }} as score_variance,
        {{ sample_variance('length') }} as length_variance
    from dimensions
    where score_count > 0
),

measures as (
    select
        'reviewer_variance' as measure,
        dimension,
        {{ ratio('variance_total', 'variance_count') }} as value,
        variance_count as item_count
    from dimensions

    {% for scores in ['weighted', 'holistic'] %}
        union all

        select
            'rank_stability' as measure,
            '({{ scores }})' as dimension,
            {{ ratio(scores ~ '_tau_total', scores ~ '_tau_count') }} as value,
            {{ scores }}_tau_count as item_count
        from stability
    {% endfor %}

    union all

    select
        'length_correlation' as measure,
        dimension,
        case
            when score_variance > 1e-9 and length_variance > 1e-9
                then greatest(-1e0, least(1e0, covariance / sqrt(score_variance * length_variance)))
        end as value,
        score_count as item_count
    from spreads
)

select
    measure,
    dimension,
    value,
    item_count,
    case when value is null then 'the scores or the lengths never vary' end as note
from measures
where item_count > 0
