-- Grain: one row per earlier build, board, time window, category and model.
select
    build_id,
    board,
    time_window,
    category,
    model,
    score,
    final_rank,
    comparison_group,
    rank_worst
from {{ source('raw', 'leaderboard_history') }}
