-- Grain: one row per suite and metric.
{% set bottom, top = 'coalesce(bottom, lowest)', 'coalesce(top, highest)' %}
select
    suite_id,
    metric,
    category,
    direction,
    scale_min,
    scale_max,
    lowest,
    highest,
    is_rate,
    suite_name,
    is_group,
    case when direction = 'lower' then {{ top }} else {{ bottom }} end as worst,
    case when direction = 'lower' then {{ bottom }} else {{ top }} end as best
from {{ ref('int_metrics') }}
