-- Grain: one row per rejected record, and per repair made at landing to an accepted one.
with loads as (
    select load_id, source_file from {{ source('raw', 'loads') }}
),

skipped as (
    select record_no from {{ source('raw', 'retired') }}
    where reason != 'superseded'
),

problems as (
    select
        load_id,
        line,
        record_key,
        'rejected' as severity,
        reason,
        raw_text,
        cast(null as string) as dimension
    from {{ source('raw', 'rejections') }}

    union all

    select
        records.load_id,
        records.line,
        records.record_key,
        'repaired' as severity,
        repairs.reason,
        repairs.raw_text,
        repairs.dimension
    from {{ source('raw', 'repairs') }} as repairs
    inner join {{ source('raw', 'records') }} as records on repairs.record_no = records.record_no
    where {{ is_current('repairs', 'skipped') }}
)

select
    problems.load_id,
    loads.source_file,
    problems.line,
    problems.record_key as record_id,
    problems.severity,
    problems.reason,
    problems.raw_text,
    problems.dimension
from problems
inner join loads on problems.load_id = loads.load_id
