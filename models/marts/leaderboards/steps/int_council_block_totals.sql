{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records, band, category and model. Sums are in fixed point.
with contests as (
    select * from {{ ref('int_contests') }}
),

bands as (
    select * from {{ ref('int_council_bands') }}
)

select
    {{ block_of('contests.record_no') }} as block_no,
    bands.band,
    contests.category,
    contests.model,
    {{ fixed_moments('contests.normalized_borda', 'normalized') }},
    {{ fixed_moments('contests.mean_score', 'score') }},
    {{ fixed_sum('contests.borda_score', 52) }} as borda_total,
    {% for column in ['vote_count', 'possible_votes', 'win_count'] %}
        {{ total_of('case when contests.is_contested then contests.' ~ column ~ ' end') }}
            as {{ column }},
    {% endfor %}
    {{ fixed_sum('case when contests.is_contested then contests.mean_position end', 36) }}
        as position_total,
    count(case when contests.is_contested then contests.mean_score end) as contested_score_count,
    {{ fixed_sum('case when contests.is_contested then contests.mean_score end') }}
        as contested_score_total,
    count(case when contests.is_contested then contests.cost_usd end) as cost_count,
    sum(case when contests.is_contested then contests.cost_usd end) as cost_total
from contests
inner join bands on contests.record_no = bands.record_no
group by 1, 2, 3, 4
