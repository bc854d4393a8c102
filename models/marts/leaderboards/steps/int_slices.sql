{{ config(materialized='plain_view') }}
-- Grain: two rows per time window: one for each category alone, one for all of them pooled.
select time_window, band, false as is_pooled from {{ source('policy', 'time_windows') }}
union all
select time_window, band, true as is_pooled from {{ source('policy', 'time_windows') }}
