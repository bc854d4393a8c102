{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category and model.
select
    slices.time_window,
    {{ slice_category('totals.category') }} as category,
    totals.model,
    {{ total_of('totals.score_count') }} as score_count,
    {{ total_of('totals.hit_count') }} as hit_count,
    {{ ratio('sum(totals.hit_count)', 'sum(totals.score_count)') }} as hit_rate
from {{ ref('int_dimension_block_totals') }} as totals
inner join {{ ref('int_slices') }} as slices on totals.band <= slices.band
where totals.dimension is null
group by 1, 2, 3
