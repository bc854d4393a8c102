-- Grain: one row per board, time window, category and pair of models, with model_a < model_b.
{% set slice = ['board', 'time_window', 'category'] %}

with slices as (
    select * from {{ ref('int_slices') }}
),

models as (
    {% for board, totals, category, prefix in [
        ('council', 'int_council_totals', 'category', 'normalized'),
        ('rubric', 'int_council_totals', 'category', 'score'),
        ('judge', 'int_judge_totals', 'skill', 'score'),
    ] %}
        select
            '{{ board }}' as board,
            time_window,
            {{ category }} as category,
            model,
            '' as stratum,
            {{ prefix }}_count as n,
            {{ prefix }}_total as total,
            {{ prefix }}_squares as total_squares
        from {{ ref(totals) }}

        union all
    {% endfor %}

    select
        'suites' as board,
        standing.time_window,
        {{ slice_category('standing.suite_id') }} as category,
        standing.model,
        standing.suite_id as stratum,
        standing.case_count as n,
        standing.score_total as total,
        standing.score_squares as total_squares
    from {{ ref('int_standing_runs') }} as standing
    inner join slices on standing.time_window = slices.time_window
),

pairs as (
    {% for board, totals, category, prefix in [
        ('council', 'int_council_pair_totals', 'category', 'borda'),
        ('rubric', 'int_council_pair_totals', 'category', 'score'),
        ('judge', 'int_judge_pair_totals', 'skill', 'score'),
    ] %}
        select
            '{{ board }}' as board,
            time_window,
            {{ category }} as category,
            model_a,
            model_b,
            '' as stratum,
            {{ prefix }}_count as n,
            {{ prefix }}_total as total,
            {{ prefix }}_squares as total_squares
        from {{ ref(totals) }}

        union all
    {% endfor %}

    select
        'suites' as board,
        totals.time_window,
        {{ slice_category('totals.suite_id') }} as category,
        totals.model_a,
        totals.model_b,
        totals.suite_id as stratum,
        totals.score_count as n,
        totals.score_total as total,
        totals.score_squares as total_squares
    from {{ ref('int_suite_pair_totals') }} as totals
    inner join slices on totals.time_window = slices.time_window
),

{% set moments = {
    'stratum': 'stratum', 'n': 'n', 'total': 'total', 'total_squares': 'total_squares',
} %}

model_lists as (
    select {{ slice | join(', ') }}, {{ collect(dict({'model': 'model'}, **moments)) }} as models
    from models
    where n > 0
    group by 1, 2, 3
),

pair_lists as (
    select
        {{ slice | join(', ') }},
        {{ collect(dict({'model_a': 'model_a', 'model_b': 'model_b'}, **moments)) }} as pairs
    from pairs
    where n > 0
    group by 1, 2, 3
),

compared as (
    select
        model_lists.board,
        model_lists.time_window,
        model_lists.category,
        {{ each_of('compare_models(model_lists.board, model_lists.models, pair_lists.pairs)') }}
            as pair
    from model_lists
    left join pair_lists on {{ same('model_lists', 'pair_lists', slice) }}
)

select
    board,
    time_window,
    category,
    compared.pair.model_a,
    compared.pair.model_b,
    compared.pair.shared_count,
    compared.pair.difference,
    compared.pair.std_error,
    compared.pair.ci_low,
    compared.pair.ci_high,
    compared.pair.p_value,
    compared.pair.p_adjusted,
    compared.pair.verdict,
    compared.pair.method,
    compared.pair.note
from compared
