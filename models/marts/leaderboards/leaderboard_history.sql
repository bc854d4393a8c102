-- Grain: one row per published build, board, time window, category and model.
-- Publishing copies this build's rows to raw, where they outlive the marts.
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
from {{ ref('stg_leaderboard_history') }}

union all

select
    settings.build_id,
    boards.board,
    boards.time_window,
    boards.category,
    boards.model,
    boards.score,
    boards.final_rank,
    boards.comparison_group,
    boards.rank_worst
from {{ ref('leaderboards') }} as boards
cross join {{ ref('stg_settings') }} as settings
