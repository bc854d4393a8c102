-- Grain: one row per board, category, model, item and range of windows, for scores with no run.
-- An item scored at several times is one item: in each window, the mean of its attempts there.
{% set item = 'board, category, model, item_id, origin, unit, end_share, last_window_no' %}

with added as (
    select
        {{ item }},
        first_window_no,
        {{ exact_total('(score - origin) / unit * value_count') }} as total,
        sum(value_count) as value_count,
        sum(missing_count) as missing_count,
        min(cluster_id) as cluster_id,
        max(weight) as weight,
        min(tags) as tags
    from {{ ref('int_item_scores') }}
    where is_rolling and first_window_no <= last_window_no
    group by {{ item }}, first_window_no
)

select
    board,
    category,
    model,
    item_id,
    min(cluster_id) over so_far as cluster_id,
    origin + unit * {{ ratio('sum(total) over so_far', 'sum(value_count) over so_far') }} as score,
    cast(sum(missing_count) over so_far as bigint) as missing_count,
    weight,
    origin,
    unit,
    end_share,
    tags,
    first_window_no,
    coalesce(lead(first_window_no) over so_far - 1, last_window_no) as last_window_no
from added
window so_far as (partition by board, category, model, item_id order by first_window_no)
