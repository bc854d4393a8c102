-- Grain: one row per suite and metric: its direction and scale, and where it stands on the boards.
with held as (
    select
        suite_id,
        metric,
        min(lowest) as lowest,
        max(highest) as highest,
        2 * {{ count_where('lowest >= 0 and highest <= 1') }} >= count(score) as is_mostly_shares,
        bool_or(is_said_higher) as is_said_higher,
        bool_or(is_said_lower) as is_said_lower,
        bool_or(made_from = 'scores') as has_scores,
        bool_or(made_from = 'group') as is_group
    from {{ ref('int_metric_items') }}
    group by suite_id, metric
),

suspect as (
    select distinct names.metric
    from (select metric, words_of(metric) as words from held) as names
    inner join {{ ref('stg_opposite_stems') }} as stems on contains(names.words, stems.stem)
),

declared as (
    select
        held.*,
        coalesce(
            {{ metric_policy('direction') }},
            case
                when held.is_said_higher and held.is_said_lower then 'unknown'
                when held.is_said_lower then 'lower'
                when held.is_said_higher or suspect.metric is null then 'higher'
                else 'unknown'
            end
        ) as direction,
        {{ metric_policy('scale_min') }} as scale_min,
        {{ metric_policy('scale_max') }} as scale_max
    from held
    left join suspect on held.metric = suspect.metric
    {{ join_metric_policy('held', ref('stg_metrics')) }}
),

-- Shares get the suites' intervals, and so do negated ones: no verdict may turn on a sign.
bounded as (
    select
        *,
        case
            when coalesce(scale_min, lowest, 0) >= 0 and coalesce(scale_max, highest, 1) <= 1 then 0
            when coalesce(scale_min, lowest) >= -1 and coalesce(scale_max, highest) <= 0 then -1
        end as shares_from
    from declared
),

rated as (
    select *, coalesce(direction = 'higher' and shares_from = 0, false) as is_rate from bounded
)

select
    suite_id,
    metric,
    -- `a:b` with `c` must not be taken for `a` with `b:c`.
    case
        when contains(metric, ':') and count(*) over (partition by suite_id || ':' || metric) > 1
            then suite_id || ':"' || metric || '"'
        else suite_id || ':' || metric
    end as category,
    direction,
    scale_min,
    scale_max,
    lowest,
    highest,
    shares_from,
    -- A scale's ends are the declared ones, else those of a share. Other metrics have none.
    coalesce(scale_min, shares_from) as bottom,
    coalesce(scale_max, shares_from + 1) as top,
    is_rate,
    is_group,
    direction = 'higher' and is_mostly_shares and not is_rate and scale_min is null
    and scale_max is null and has_scores as has_strays,
    -- Neither a stray value nor the policy renames the rates beside it.
    case
        when not (is_rate and has_scores) then null
        when
            {{ count_where(
                'has_scores and (is_rate or (is_mostly_shares and not is_said_lower))'
            ) }} over (partition by suite_id) > 1
            then suite_id || ':' || metric
        else suite_id
    end as suite_name
from rated
