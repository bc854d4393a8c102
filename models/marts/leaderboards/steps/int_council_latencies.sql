{{ config(meta={'scope': 'window', 'kind': 'council'}) }}
-- Grain: one row per time window, category and model that has timed responses.
select
    slices.time_window,
    {{ slice_category('contests.category') }} as category,
    contests.model,
    {{ percentile('contests.latency_ms', 0.5) }} as p50_latency_ms,
    {{ percentile('contests.latency_ms', 0.95) }} as p95_latency_ms
from {{ ref('int_contests') }} as contests
inner join {{ ref('int_council_bands') }} as bands on contests.record_no = bands.record_no
inner join {{ ref('int_slices') }} as slices on bands.band <= slices.band
where contests.is_contested and contests.latency_ms is not null
group by 1, 2, 3
