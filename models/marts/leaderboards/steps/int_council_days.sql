{{ config(meta={'scope': 'kind', 'kind': 'council'}) }}
-- Grain: one row per day, category and model. Sums are in fixed point.
select
    cast(recorded_at as date) as day,
    category,
    model,
    count(normalized_borda) as council_count,
    {{ fixed_sum('normalized_borda') }} as council_total,
    count(mean_score) as rubric_count,
    {{ fixed_sum('mean_score') }} as rubric_total
from {{ ref('int_contests') }}
where recorded_at is not null
group by 1, 2, 3
