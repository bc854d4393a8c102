{{ config(meta={'scope': 'block', 'kind': 'council'}) }}
-- Grain: one row per block of records and reviewer. Sums are in fixed point.
-- Each ballot is set beside the other reviewers' view of the same responses, and counts once.
{% set views = {
    'preference': 'preference',
    'weighted': 'case when is_rubric_score then score end',
    'holistic': 'holistic_score',
} %}

with votes as (
    select
        record_no,
        review_no,
        response_no,
        is_self_vote,
        ranked_slot,
        score,
        -- A vote for oneself is no part of any consensus.
        {% for view, value in views.items() %}
            case when not is_self_vote then {{ fixed(value, 40) }} end as {{ view }},
        {% endfor %}
        preference as own_preference
    from {{ ref('int_votes') }}
    where {{ in_batch() }}
),

lengths as (
    select record_no, response_no, log2(text_length) as log_length
    from {{ ref('int_responses') }}
    where {{ in_batch() }} and text_length > 0
),

ballots as (
    select * from {{ ref('int_ballots') }}
    where {{ in_batch() }}
),

totals as (
    select
        {% for view in views %}
            count({{ view }}) as {{ view }}_count,
            cast(sum({{ view }}) as double) as {{ view }}_total,
        {% endfor %}
        record_no,
        response_no
    from votes
    group by record_no, response_no
),

-- The others' mean is rounded, so that equal means tie.
beside as (
    select
        votes.*,
        {% for view in views %}
            floor(
                (totals.{{ view }}_total - votes.{{ view }})
                / nullif(totals.{{ view }}_count - 1, 0)
                / 1024 + 5e-1
            ) as others_{{ view }},
        {% endfor %}
        votes.own_preference - {{ unfixed(ratio(
            'totals.preference_total - coalesce(votes.preference, 0)',
            'totals.preference_count - cast(votes.preference is not null as integer)'
        ), 40) }} as excess
    from votes
    inner join totals on {{ same_response('votes', 'totals') }}
),

orders as (
    select
        a.record_no,
        a.review_no,
        {% for view in views %}
            sign(a.{{ view }} - b.{{ view }}) as {{ view }},
            sign(a.others_{{ view }} - b.others_{{ view }}) as others_{{ view }},
        {% endfor %}
        sign(a.ranked_slot - b.ranked_slot) * sign(a.score - b.score) as contradiction
    from beside as a
    inner join beside as b on {{ same_review('a', 'b') }} and a.response_no < b.response_no
),

-- Kendall's tau-b.
concordance as (
    select
        record_no,
        review_no,
        {% for view in views %}
            {{ ratio(
                'sum(' ~ view ~ ' * others_' ~ view ~ ')',
                'sqrt(' ~ count_where(view ~ ' != 0 and others_' ~ view ~ ' is not null')
                ~ ' * ' ~ count_where('others_' ~ view ~ ' != 0') ~ ')'
            ) }} as {{ view }}_tau,
        {% endfor %}
        max(contradiction) > 0 as is_mismatch
    from orders
    group by record_no, review_no
),

self_votes as (
    select record_no, review_no, excess from beside
    where is_self_vote
),

-- The slope of its excess points on length, both taken about the ballot's own means.
slopes as (
    select
        beside.record_no,
        beside.review_no,
        covar_pop(lengths.log_length, beside.excess) * count(*) as rise,
        var_pop(lengths.log_length) * count(*) as run
    from beside
    inner join lengths on {{ same_response('beside', 'lengths') }}
    where not beside.is_self_vote and beside.excess is not null
    group by beside.record_no, beside.review_no
    having min(lengths.log_length) < max(lengths.log_length)
)

select
    {{ block_of('ballots.record_no') }} as block_no,
    ballots.reviewer,
    count(*) as review_count,
    {{ count_where("ballots.ballot_source = 'abstained'") }} as abstention_count,
    {{ count_where('ballots.is_repaired') }} as repair_count,
    count(concordance.is_mismatch) as checked_count,
    {{ count_where('concordance.is_mismatch') }} as mismatch_count,
    {{ fixed_moments('self_votes.excess', 'self_preference') }},
    {% for view in views %}
        {{ fixed_moments('concordance.' ~ view ~ '_tau', view ~ '_tau') }},
    {% endfor %}
    {{ fixed_moments('slopes.rise', 'rise', 30) }},
    {{ fixed_moments('slopes.run', 'run', 30) }},
    {{ fixed_sum('slopes.rise * slopes.run', 30) }} as rise_run_total
from ballots
left join concordance on {{ same_review('ballots', 'concordance') }}
left join self_votes on {{ same_review('ballots', 'self_votes') }}
left join slopes on {{ same_review('ballots', 'slopes') }}
group by 1, 2
