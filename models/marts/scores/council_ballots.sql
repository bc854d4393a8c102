{{ config(meta={'scope': 'record', 'kind': 'council'}) }}
-- Grain: one row per event and reviewer, abstentions included.
with ballots as (
    select * from {{ ref('int_ballots') }}
    where {{ in_batch() }}
),

councils as (
    select * from {{ ref('int_councils') }}
    where {{ in_batch() }}
)

select
    councils.event_id,
    ballots.reviewer,
    ballots.ballot_source,
    ballots.is_repaired,
    councils.category,
    councils.recorded_at,
    councils.source_file,
    councils.line,
    ballots.record_no
from ballots
inner join councils on ballots.record_no = councils.record_no
