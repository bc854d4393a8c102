{#
The evidence in a set of items. A draw is a cluster, or an item that is in none.

It takes two steps. `item_sums` adds up items that agree in `cluster_id` and `weight`. After any roll-up,
`draw_sums` takes those rows to what stats/moments.py needs. Scores are summed as
(score - origin) / unit, which int_runs keeps small for a metric of any size.
#}
{% macro item_sums(value) -%}
    count({{ value }}) as n,
    {{ exact_sum(value) }} as total,
    {{ exact_sum('(' ~ value ~ ') * (' ~ value ~ ')') }} as squares
{%- endmacro %}


{% macro draw_sums(parts, keys) -%}
    {% set weight, total = exact_total('weight * n'), exact_total('weight * total') -%}
    {% set squared = {
        'squared_weight': ('n', weight ~ ' * ' ~ weight),
        'squared_total': ('total', weight ~ ' * ' ~ total),
        'squared_squares': ('squares', total ~ ' * ' ~ total),
    } -%}
    {% set frame = 'max(origin) as origin, max(unit) as unit, max(end_share) as end_share' -%}
    select
        {{ keys | join(', ') }},
        {{ total_of('n') }} as n,
        {{ total_of('draws') }} as draws,
        {%- for name in ['weight', 'total'] + squared | list %}
        {{ exact_total(name) }} as {{ name }},
        {%- endfor %}
        {{ frame }}
    from (
        select
            {{ keys | join(', ') }},
            sum(n) as n,
            case when cluster_id is null then sum(n) else 1 end as draws,
            {{ weight }} as weight,
            {{ total }} as total,
            {%- for name, (of_items, of_cluster) in squared.items() %}
            case
                when cluster_id is null then {{ exact_total('weight * weight * ' ~ of_items) }}
                else {{ of_cluster }}
            end as {{ name }},
            {%- endfor %}
            {{ frame }}
        from {{ parts }}
        where n > 0
        group by {{ keys | join(', ') }}, cluster_id
    ) as clusters
    group by {{ keys | join(', ') }}
{%- endmacro %}


{#
Adds `question_no` and `draw_no`, from 0, to rows that have a `cluster_id`. All the answers to one
question are one draw, and so are all the questions of a cluster that any of those answers names.
#}
{% macro numbered_draws(rows, question) -%}
    select
        *,
        cast(dense_rank() over (
            order by
                shared_cluster_id nulls last,
                case when shared_cluster_id is null then question_no end
        ) as bigint) - 1 as draw_no
    from (
        select
            *,
            cast(dense_rank() over (order by {{ question }}) as bigint) - 1 as question_no,
            min(cluster_id) over (partition by {{ question }}) as shared_cluster_id
        from {{ rows }}
    ) as questions
{%- endmacro %}


{# Collects rows of `draw_sums` as the UDFs take them. With no keys, they are unnamed strata. #}
{% macro collect_draws(keys=[]) -%}
    {% set fields = {} if keys else {'stratum': "''"} -%}
    {% for name in keys + [
        'n', 'draws', 'weight', 'total', 'squared_weight', 'squared_total', 'squared_squares',
        'origin', 'unit', 'end_share',
    ] %}{% do fields.update({name: name}) %}{% endfor -%}
    {{ collect(fields) }}
{%- endmacro %}


{# A row of int_item_scores counts in its own category, in `(all)`, or in both. #}
{% macro belongs_to(rows, slices) -%}
    case when {{ slices }}.is_pooled then {{ rows }}.stratum is not null else {{ rows }}.is_listed end
{%- endmacro %}


{#
Adds up rows like those of int_counted_items, for each board, time window, category and model, and
apart for each value of the columns `within`. A model whose every value is missing keeps its row.
#}
{% macro board_totals(items, windows, within=[]) -%}
    {% set key = ['board', 'time_window', 'category', 'model'] + within -%}
    with sums as (
        select
            {{ (['board', 'category', 'model'] + within) | join(', ') }},
            cluster_id, weight, origin, unit, end_share, is_listed, stratum,
            first_window_no, last_window_no,
            {{ item_sums('(score - origin) / unit') }},
            sum(missing_count) as missing_count
        from {{ items }}
        group by all
    ),

    sliced as (
        select
            sums.{{ (['board', 'model'] + within) | join(', sums.') }},
            slices.time_window,
            {{ slice_category('sums.category') }} as category,
            case when slices.is_pooled then sums.stratum else '' end as stratum,
            sums.cluster_id, sums.weight, sums.origin, sums.unit, sums.end_share,
            sums.n, sums.total, sums.squares, sums.missing_count,
            sums.first_window_no, sums.last_window_no
        from sums
        inner join {{ slices(windows) }} as slices
            on {{ counts_in('sums', 'slices') }} and {{ belongs_to('sums', 'slices') }}
    ),

    draws as (
        {{ draw_sums('sliced', key + ['stratum']) }}
    ),

    strata as (
        select {{ key | join(', ') }}, {{ collect_draws(['stratum']) }} as strata
        from draws
        group by {{ key | join(', ') }}
    ),

    counts as (
        select
            {{ key | join(', ') }},
            {{ total_of('n') }} as item_count,
            {{ total_of('missing_count') }} as missing_count,
            max(first_window_no) as first_window_no,
            min(last_window_no) as last_window_no
        from sliced
        group by {{ key | join(', ') }}
    )

    select counts.*, strata.strata
    from counts
    left join strata on {{ same('counts', 'strata', key) }}
{%- endmacro %}


{# With `boards` and `metrics` joined: what `score_interval` must know of a score's scale. #}
{% macro scale_columns() -%}
    coalesce(boards.is_rate, metrics.shares_from is not null) as are_shares,
    coalesce(cast(boards.scale_min as double), metrics.scale_min) as scale_min,
    coalesce(cast(boards.scale_max as double), metrics.scale_max) as scale_max
{%- endmacro %}
