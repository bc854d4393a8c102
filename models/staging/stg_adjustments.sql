-- Grain: one row per red flag or bonus of a current judge record.
select
    record_no,
    kind,
    name,
    name_key,
    points,
    explanation
from {{ source('raw', 'adjustments') }} as adjustments
where {{ is_current('adjustments', source('raw', 'retired')) }}
