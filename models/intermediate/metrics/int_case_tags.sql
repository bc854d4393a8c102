{{ config(materialized='batched', meta={'redo': 'run'}) }}
-- Grain: one row per run, model, suite and case that has tags.
-- Its attempts, metrics and graders all speak for it. A tag on which they disagree is `(mixed)`.
with texts as (
    select run_id, model, suite_id, case_id, tags from {{ ref('int_attempts') }}
    where {{ in_batch() }} and tags is not null

    union

    select run_id, model, suite_id, case_id, tags from {{ ref('int_grades') }}
    where {{ in_batch() }} and tags is not null and is_counted
)

select
    run_id,
    model,
    suite_id,
    case_id,
    case when count(*) = 1 then min(tags) else merged_tags(array_agg(tags)) end as tags
from texts
group by run_id, model, suite_id, case_id
