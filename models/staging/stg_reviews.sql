-- Grain: one row per review of a current council.
select
    record_no,
    review_no,
    reviewer,
    abstained,
    is_repaired
from {{ source('raw', 'reviews') }} as reviews
where {{ is_current('reviews', source('raw', 'retired')) }}
