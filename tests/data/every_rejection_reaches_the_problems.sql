-- A record that cannot be scored is in audit.problems, with its load and line.
select load_id, line, reason from {{ source('raw', 'rejections') }}

except all

select load_id, line, reason from {{ ref('problems') }}
where severity = 'rejected'
