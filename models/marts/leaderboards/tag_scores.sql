-- Grain: one row per board, time window, category, metric, tag, value of it and model.
{% set items = ref('int_counted_items') %}

-- Many items share one text, which is taken apart once.
with texts as (
    select distinct board, tags from {{ items }}
    where tags is not null
),

members as (
    select board, tags, {{ each_of(members_of('tags')) }} as member from texts
),

named as (
    select board, tags, member.key as tag, member.value as tag_value from members
    where member.value != '(none)'
),

-- Values are counted over a whole board, so that `(all)` has every category's items or none.
few_valued as (
    select named.board, named.tag
    from named
    cross join {{ ref('stg_settings') }} as settings
    group by named.board, named.tag
    having count(distinct nullif(named.tag_value, '(mixed)')) <= max(settings.max_tag_values)
),

kept as (
    select named.*
    from named
    inner join few_valued on {{ same('named', 'few_valued', ['board', 'tag']) }}
),

tagged as (
    select items.*, kept.tag, kept.tag_value
    from {{ items }} as items
    inner join kept on {{ same('items', 'kept', ['board', 'tags']) }}
    where items.tags is not null
),

totals as (
    {{ board_totals('tagged', ref('stg_time_windows'), ['tag', 'tag_value']) }}
),

described as (
    select totals.*, metrics.suite_id, metrics.metric, {{ scale_columns() }}
    from totals
    inner join {{ ref('int_boards') }} as boards on totals.board = boards.board
    left join {{ ref('int_metrics') }} as metrics
        on totals.board = 'metrics' and totals.category = metrics.category
),

estimated as (
    select *, score_interval(strata, are_shares, scale_min, scale_max) as estimate from described
)

select
    board,
    time_window,
    coalesce(suite_id, category) as category,
    coalesce(metric, '(none)') as metric,
    tag,
    tag_value,
    model,
    estimate.estimate as score,
    {{ interval_columns('estimate') }},
    item_count,
    missing_count
from estimated
