-- Grain: one row per board, time window, category, pair of models and stratum.
-- The sums of their differences, on the items that they share.
{% set items = ref('int_counted_items') %}
{% set slices = slices(ref('stg_time_windows')) %}
{% set unit = 'greatest(a.unit, b.unit)' %}
{% set traits = [
    'board', 'category', 'model', 'is_listed', 'stratum', 'first_window_no', 'last_window_no',
    'cluster_id', 'weight', 'origin', 'unit', 'end_share',
] %}

-- Pairs of items far outnumber items, so one number stands for all their traits while they meet.
with kinds as (
    select
        *,
        cast(row_number() over (order by {{ traits | join(', ') }}) as integer) as kind_no,
        cast(dense_rank() over (order by board, category) as integer) as category_no
    from (select distinct {{ traits | join(', ') }} from {{ items }}) as seen
),

scores as (
    select
        kinds.kind_no,
        kinds.category_no,
        items.item_id,
        items.score - items.origin as score,
        items.unit
    from {{ items }} as items
    inner join kinds
        on
            items.board = kinds.board
            {% for name in traits[1:] %}
                and items.{{ name }} is not distinct from kinds.{{ name }}
            {% endfor %}
),

sums as (
    select
        a.kind_no as kind_a,
        b.kind_no as kind_b,
        {{ item_sums('a.score / ' ~ unit ~ ' - b.score / ' ~ unit) }}
    from scores as a
    inner join scores as b
        on {{ same('a', 'b', ['category_no', 'item_id']) }} and a.kind_no < b.kind_no
    group by 1, 2
),

by_item as (
    select
        a.board,
        a.category,
        a.model as model_a,
        b.model as model_b,
        a.is_listed,
        case when a.stratum = b.stratum then a.stratum end as stratum,
        greatest(a.first_window_no, b.first_window_no) as first_window_no,
        least(a.last_window_no, b.last_window_no) as last_window_no,
        least(a.cluster_id, b.cluster_id) as cluster_id,
        least(a.weight, b.weight) as weight,
        a.origin - b.origin as origin,
        {{ unit }} as unit,
        greatest(a.end_share, b.end_share) as end_share,
        sums.n, sums.total, sums.squares
    from sums
    inner join kinds as a on sums.kind_a = a.kind_no
    inner join kinds as b on sums.kind_b = b.kind_no
    where a.model < b.model
),

-- Evaluations have ids of their own, and meet by task: each model's mean for it, within a slice.
tasks as (
    select
        items.board,
        slices.time_window,
        {{ slice_category('items.category') }} as category,
        items.task_id,
        items.model,
        min(items.cluster_id) as cluster_id,
        {{ exact_mean('items.score') }} as score
    from {{ items }} as items
    inner join {{ slices }} as slices on {{ counts_in('items', 'slices') }}
    where items.task_id is not null
    group by 1, 2, 3, 4, 5
),

sliced as (
    select
        by_item.board,
        slices.time_window,
        {{ slice_category('by_item.category') }} as category,
        by_item.model_a,
        by_item.model_b,
        case when slices.is_pooled then by_item.stratum else '' end as stratum,
        by_item.cluster_id, by_item.weight, by_item.origin, by_item.unit, by_item.end_share,
        by_item.n, by_item.total, by_item.squares
    from by_item
    inner join {{ slices }} as slices
        on {{ counts_in('by_item', 'slices') }} and {{ belongs_to('by_item', 'slices') }}

    union all

    select
        a.board,
        a.time_window,
        a.category,
        a.model as model_a,
        b.model as model_b,
        '' as stratum,
        least(a.cluster_id, b.cluster_id) as cluster_id,
        1e0 as weight, 0e0 as origin, 1e0 as unit, 1e0 as end_share,
        {{ item_sums('a.score - b.score') }}
    from tasks as a
    inner join tasks as b
        on
            {{ same('a', 'b', ['board', 'time_window', 'category', 'task_id']) }}
            and a.model < b.model
    group by 1, 2, 3, 4, 5, 7
)

{{ draw_sums('sliced', ['board', 'time_window', 'category', 'model_a', 'model_b', 'stratum']) }}
