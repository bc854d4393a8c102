-- Grain: one row per board, time window, category and model: every leaderboard, in one shape.
{% set key = ['board', 'time_window', 'category', 'model'] %}
{% set judge_score = "case when standings.board = 'judge' then standings.score end" %}

with rivals as (
    {% for side, other in [('a', 'b'), ('b', 'a')] %}
        select
            board,
            time_window,
            category,
            model_{{ side }} as model,
            verdict = '{{ side }}_better' as is_worse,
            verdict = '{{ other }}_better' as is_better
        from {{ ref('int_comparisons') }}
        where comparison_group is not null and verdict != 'undecided'
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

decided as (
    select
        board,
        time_window,
        category,
        model,
        {{ count_where('is_better') }} as better_count,
        {{ count_where('is_worse') }} as worse_count
    from rivals
    group by board, time_window, category, model
),

-- In its group, a model ranks below each rival shown to be better, and above each shown to be
-- worse. One with no value is no rival.
standings as (
    select
        own.*,
        1 + coalesce(decided.better_count, 0) as rank_best,
        {{ count_where('own.item_count > 0') }}
            over (partition by own.board, own.time_window, own.category, own.comparison_group)
        - coalesce(decided.worse_count, 0) as rank_worst
    from {{ ref('int_standings') }} as own
    left join decided on {{ same('own', 'decided', key) }}
)

select
    standings.board,
    standings.time_window,
    standings.category,
    standings.model,
    standings.score,
    standings.final_rank,
    standings.std_error,
    standings.ci_low,
    standings.ci_high,
    standings.interval_note,
    -- The range always includes the rank in the group.
    {% for name, bound in [('rank_best', 'least'), ('rank_worst', 'greatest')] %}
        case
            when standings.group_rank is not null
                then cast({{ bound }}(standings.group_rank, standings.{{ name }}) as integer)
        end as {{ name }},
    {% endfor %}
    standings.item_count,
    grades.grade,
    standings.is_complete,
    spending.mean_cost_usd,
    spending.p50_latency_ms,
    spending.p95_latency_ms,
    standings.comparison_group,
    standings.group_rank,
    standings.direction,
    standings.missing_count,
    standings.is_finished,
    standings.run_id
from standings
left join {{ ref('int_spending') }} as spending on {{ same('standings', 'spending', key) }}
left join {{ ref('stg_grade_bands') }} as grades
    on {{ on_step(rounded_mean(judge_score, 'standings.item_count'), 'grades') }}
