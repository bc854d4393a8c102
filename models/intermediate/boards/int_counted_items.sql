{{ config(materialized='view') }}
-- Grain: one row per board, category, model, item and range of windows in which it counts.
{% set shared = [
    'board', 'category', 'model', 'item_id', 'cluster_id', 'score', 'missing_count', 'weight',
    'origin', 'unit', 'end_share', 'first_window_no', 'last_window_no', 'tags',
] | join(', ') %}

select {{ shared }}, task_id, is_listed, stratum
from {{ ref('int_item_scores') }}
where not is_rolling and first_window_no is not null

union all

select {{ shared }}, null as task_id, true as is_listed, null as stratum
from {{ ref('int_rolling_items') }}
