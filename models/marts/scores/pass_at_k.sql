-- Grain: one row per run, model, suite, pass-or-fail metric and k, in runs that repeat a case.
{% set key = ['run_id', 'model', 'suite_id', 'metric', 'k'] %}
{% set figures = ['pass_at_k', 'pass_all_k'] %}

with cases as (
    select * from {{ ref('int_case_passes') }}
),

-- A case has a chance for each k up to its number of attempts.
chances as (
    select
        tallies.attempt_count,
        tallies.pass_count,
        {{ each_of('pass_chances(tallies.attempt_count, tallies.pass_count, settings.max_k)') }}
            as chance
    from (select distinct attempt_count, pass_count from cases) as tallies
    cross join {{ ref('stg_settings') }} as settings
),

sums as (
    {% for figure in figures %}
        select
            cases.{{ key[:4] | join(', cases.') }},
            chances.chance.k,
            '{{ figure }}' as figure,
            cases.cluster_id,
            {{ count_where('chances.chance.' ~ figure ~ ' in (0, 1)') }} as end_count,
            {{ item_sums('chances.chance.' ~ figure) }}
        from cases
        inner join chances on {{ same('cases', 'chances', ['attempt_count', 'pass_count']) }}
        group by all
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- An interval is as near to Wilson's as the cases' chances are to plain passes and failures.
-- At k = 1 it is the leaderboard's.
framed as (
    select
        *,
        1e0 as weight,
        0e0 as origin,
        1e0 as unit,
        case
            when k = 1 then 1e0
            else {{ ratio('sum(end_count) over whole', 'sum(n) over whole') }}
        end as end_share
    from sums
    window whole as (partition by {{ key | join(', ') }}, figure)
),

draws as (
    {{ draw_sums('framed', key + ['figure']) }}
),

strata as (
    select {{ key | join(', ') }}, figure, max(n) as case_count, {{ collect_draws() }} as strata
    from draws
    group by {{ key | join(', ') }}, figure
),

estimated as (
    select *, score_interval(strata, true, 0e0, 1e0) as estimate from strata
)

select
    {{ key | join(', ') }},
    {% for figure in figures %}
        max(case when figure = '{{ figure }}' then estimate.estimate end) as {{ figure }},
        max(case when figure = '{{ figure }}' then estimate.ci_low end) as {{ figure }}_ci_low,
        max(case when figure = '{{ figure }}' then estimate.ci_high end) as {{ figure }}_ci_high,
    {% endfor %}
    max(case_count) as case_count
from estimated
group by {{ key | join(', ') }}
