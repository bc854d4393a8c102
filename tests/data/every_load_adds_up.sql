-- A load's counts add up, and cover its rows in audit.problems.
-- There can be fewer rows: a text that is rejected again keeps its first, and `erase` removes some.
with rejections as (
    select load_id, count(*) as rejection_count
    from {{ ref('problems') }}
    where severity = 'rejected'
    group by load_id
)

select
    loads.load_id,
    loads.source_file,
    rejections.rejection_count
from {{ ref('loads') }} as loads
full outer join rejections on loads.load_id = rejections.load_id
where
    loads.load_id is null
    or loads.records_read != loads.records_accepted + loads.records_skipped + loads.records_rejected
    or least(loads.records_accepted, loads.records_skipped, loads.records_rejected) < 0
    or loads.records_rejected < rejections.rejection_count
