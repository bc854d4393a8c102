{{ config(materialized='ephemeral') }}
-- Grain: one row per council up to `as_of`, with the shortest window that holds it.
select
    councils.record_no,
    councils.category,
    bands.band
from {{ ref('int_councils') }} as councils
inner join {{ source('policy', 'time_windows') }} as bands on {{ in_band('councils.recorded_at') }}
where {{ in_batch() }}
