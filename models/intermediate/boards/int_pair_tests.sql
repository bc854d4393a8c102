-- Grain: one row per pair of standings on one leaderboard. It has no names, as it can be very long.
-- The pairs of one comparison group are one family of tests.
{% set slice = ['board', 'time_window', 'category'] %}

-- Of the windows that hold the same items, one is enough.
with tested as (
    select * from {{ ref('int_standings') }}
    qualify time_window = min(time_window) over (partition by standing_no)
),

listed as (
    select
        {{ slice | join(', ') }},
        are_shares,
        direction,
        model,
        standing_no,
        comparison_group,
        {{ each_of('strata') }} as own
    from tested
),

strata as (
    select
        {{ slice | join(', ') }},
        are_shares,
        direction,
        model,
        standing_no,
        comparison_group,
        own.*
    from listed
),

models as (
    select
        {{ slice | join(', ') }},
        are_shares,
        direction,
        {{ collect_draws(['model', 'standing_no', 'comparison_group', 'stratum']) }} as models,
        count(*) * count(*) / 2 as pair_count
    from strata
    group by 1, 2, 3, 4, 5
),

pairs as (
    select
        {{ slice | join(', ') }},
        {{ collect_draws(['model_a', 'model_b']) }} as pairs
    from {{ ref('int_pair_totals') }}
    group by 1, 2, 3
),

leaderboards as (
    select
        models.*,
        pairs.pairs,
        floor(
            sum(models.pair_count) over (order by models.board, models.category, models.time_window)
            / 65536
        ) as batch_no
    from models
    left join pairs on {{ same('models', 'pairs', slice) }}
),

compared as (
    select {{ each_of('compare_models(are_shares, direction, models, pairs)') }} as pair
    from leaderboards
    {{ one_batch_at_a_time('leaderboards') }}
)

select pair.* from compared
