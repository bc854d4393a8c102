-- Grain: one row per board, time window, category and model: the four leaderboards in one shape.
{% for board, mart, category, score, items in [
    ('council', 'council_leaderboard', 'category', 'normalized_borda', 'appearances'),
    ('rubric', 'rubric_leaderboard', 'category', 'mean_score', 'event_count'),
    ('suites', 'suite_leaderboard', 'suite_id', 'score', 'case_count'),
    ('judge', 'judge_leaderboard', 'skill', 'mean_score', 'evaluation_count'),
] %}
    select
        '{{ board }}' as board,
        time_window,
        {{ category }} as category,
        model,
        {{ score }} as score,
        final_rank,
        std_error,
        ci_low,
        ci_high,
        interval_note,
        rank_best,
        rank_worst,
        {{ items }} as item_count,
        {{ 'grade' if board == 'judge' else 'cast(null as string)' }} as grade
    from {{ ref(mart) }}
    {{ 'union all' if not loop.last }}
{% endfor %}
