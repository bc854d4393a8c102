{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category, model and dimension.
select
    slices.time_window,
    {{ slice_category('totals.category') }} as category,
    totals.model,
    totals.dimension,
    {{ ratio('sum(totals.score_total)', 'sum(totals.score_count)') }} as mean_score,
    {{ total_of('totals.score_count') }} as score_count
from {{ ref('int_dimension_block_totals') }} as totals
inner join {{ ref('int_slices') }} as slices on totals.band <= slices.band
where totals.dimension is not null
group by 1, 2, 3, 4
