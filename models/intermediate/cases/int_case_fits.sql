-- Grain: one row per suite, metric and case in the runs that stand in the window `all`: how the
-- systems did on it, and how that fits what they did on the rest of the suite.
{% set case = ['category', 'item_id'] %}

with items as (
    select items.category, items.item_id, items.model, items.score, items.missing_count
    from {{ ref('int_counted_items') }} as items
    inner join {{ ref('stg_time_windows') }} as windows on {{ counts_in('items', 'windows') }}
    inner join {{ ref('int_metrics') }} as metrics on items.category = metrics.category
    where items.board = 'metrics' and windows.time_window = 'all' and not metrics.is_group
),

-- Halves cannot overflow. Scores that differ only by rounding have no range.
cases as (
    select
        category,
        item_id,
        count(*) as attempted_count,
        count(score) as system_count,
        {{ total_of('missing_count') }} as missing_count,
        min(score) as lowest,
        max(score) as highest,
        case
            when max(score) / 2 - min(score) / 2 > 1e-15 * greatest(max(score), -min(score))
                then max(score) / 2 - min(score) / 2
            else 0e0
        end as half_range
    from items
    group by category, item_id
),

-- A place runs from 0 at the case's lowest score to 1 at its highest, whatever their size.
placed as (
    select
        items.category,
        items.item_id,
        items.model,
        coalesce({{ ratio('items.score / 2 - cases.lowest / 2', 'cases.half_range') }}, 0e0)
            as place
    from items
    inner join cases on {{ same('items', 'cases', case) }}
    where items.score is not null and cases.system_count > 1
),

means as (
    select category, item_id, {{ exact_mean('place') }} as mean_place
    from placed
    group by category, item_id
),

-- The suite's widest range is 2 ^ 24, so that sums in fixed point resolve much narrower ones.
centres as (
    select
        cases.*,
        means.mean_place,
        16777216 * coalesce({{ ratio(
            'cases.half_range', 'max(cases.half_range) over (partition by cases.category)'
        ) }}, 0e0) as width
    from cases
    left join means on {{ same('cases', 'means', case) }}
),

-- Each score is measured from its case's mean, so a system that ran only hard cases is not weak.
leads as (
    select placed.*, (placed.place - centres.mean_place) * centres.width as lead_by
    from placed
    inner join centres on {{ same('placed', 'centres', case) }}
),

systems as (
    select category, model, count(*) as case_count, {{ exact_total('lead_by') }} as total
    from leads
    group by category, model
),

rests as (
    select
        leads.category,
        leads.item_id,
        leads.place,
        {{ ratio('systems.total - leads.lead_by', 'systems.case_count - 1') }} as rest
    from leads
    inner join systems on {{ same('leads', 'systems', ['category', 'model']) }}
    where systems.case_count > 1
),

-- This is twice the rank, with ties sharing the mean of theirs. Rounding must break no tie.
ranked as (
    select *, rank() over by_rest + count(*) over by_rest as rest_rank
    from rests
    window by_rest as (
        partition by category, item_id order by {{ nearest_integer('rest * 65536') }}
    )
),

sums as (
    select
        category,
        item_id,
        {{ item_sums('place') }},
        {{ count_where('place = 0') }} as lowest_count,
        {{ count_where('place = 1') }} as highest_count,
        {{ exact_total('rest') }} as rest_total,
        {{ exact_total('rest * rest') }} as rest_squares,
        {{ exact_total('rest * place') }} as rest_products,
        cast(sum(rest_rank) as double) as rank_total,
        cast(sum(cast(rest_rank as bigint) * rest_rank) as double) as rank_squares,
        {{ exact_total('rest_rank * place') }} as rank_products
    from ranked
    group by category, item_id
    having min(place) < max(place) and min(rest_rank) < max(rest_rank)
)

select
    centres.category,
    centres.item_id as case_id,
    centres.attempted_count,
    centres.system_count,
    centres.missing_count,
    centres.lowest,
    centres.highest,
    2 * (centres.lowest / 2 + centres.half_range * coalesce(centres.mean_place, 0)) as mean_score,
    sums.n as compared_count,
    sums.lowest_count,
    sums.highest_count,
    {{ correlation('sums', 'rest') }} as discrimination,
    {{ correlation('sums', 'rank') }} as rank_correlation
from centres
left join sums on {{ same('centres', 'sums', case) }}
