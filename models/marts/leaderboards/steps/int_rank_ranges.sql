{{ config(materialized='plain_view') }}
-- Grain: one row per board, time window, category and model that has a rival.
-- A model ranks below each rival shown to be better, and above each one shown to be worse.
with sides as (
    {% for side, other in [('a', 'b'), ('b', 'a')] %}
        select
            board,
            time_window,
            category,
            model_{{ side }} as model,
            verdict = '{{ side }}_better' as is_better,
            verdict = '{{ other }}_better' as is_worse
        from {{ ref('model_comparisons') }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    board,
    time_window,
    category,
    model,
    1 + {{ count_where('is_worse') }} as rank_best,
    1 + {{ count_where('not is_better') }} as rank_worst
from sides
group by board, time_window, category, model
