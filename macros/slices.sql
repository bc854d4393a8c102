{#
A slice is one leaderboard: a time window, and a category or `(all)`.

Windows nest, so each time has one `band`: the number of the shortest window that holds it.
Totals are taken once by band and category, then rolled up into every slice that they belong to.
#}

{# Joins `time_windows` as `bands`. A time after `as_of` has no band; no time is the oldest. #}
{% macro in_band(recorded_at) -%}
    coalesce({{ recorded_at }}, bands.oldest_time) between bands.band_starts_at and bands.band_ends_at
{%- endmacro %}


{# With `slices` joined on `band <= slices.band`: the slice's category. #}
{% macro slice_category(category) -%}
    case when slices.is_pooled then '(all)' else {{ category }} end
{%- endmacro %}


{# The ranks that the comparisons cannot rule out. They always include the rank shown. #}
{% macro rank_range(final_rank, ranges) -%}
    cast(least({{ final_rank }}, coalesce({{ ranges }}.rank_best, 1)) as integer) as rank_best,
    cast(greatest({{ final_rank }}, coalesce({{ ranges }}.rank_worst, 1)) as integer) as rank_worst
{%- endmacro %}


{% macro interval_columns(estimate) -%}
    {{ estimate }}.std_error,
    {{ estimate }}.ci_low,
    {{ estimate }}.ci_high,
    {{ estimate }}.note as interval_note
{%- endmacro %}


{# Count, sum and sum of squares: all that a standard error needs. `prefix` names the columns. #}
{% macro fixed_moments(value, prefix, bits=56) -%}
    count({{ value }}) as {{ prefix }}_count,
    {{ fixed_sum(value, bits) }} as {{ prefix }}_total,
    {{ fixed_sum('(' ~ value ~ ') * (' ~ value ~ ')', bits) }} as {{ prefix }}_squares
{%- endmacro %}


{# Adds up `fixed_moments` and turns them into doubles. #}
{% macro summed_moments(prefix, bits=56) -%}
    {{ total_of(prefix ~ '_count') }} as {{ prefix }}_count,
    {{ unfixed('sum(' ~ prefix ~ '_total)', bits) }} as {{ prefix }}_total,
    {{ unfixed('sum(' ~ prefix ~ '_squares)', bits) }} as {{ prefix }}_squares
{%- endmacro %}


{# The t interval of a mean, from `summed_moments`, kept inside its scale. #}
{% macro interval_of(prefix, lowest, highest) -%}
    mean_interval(
        {{ prefix }}_count, {{ prefix }}_total, {{ prefix }}_squares,
        cast({{ lowest }} as double), cast({{ highest }} as double)
    )
{%- endmacro %}


{# Pairs' games and wins, as the rating UDFs take them. #}
{% macro collect_games() -%}
    {{ collect({'model_a': 'model_a', 'model_b': 'model_b', 'games': 'games', 'wins': 'wins'}) }}
{%- endmacro %}


{# The interval of a mean of suites, aggregating rows of `suite_scores`. #}
{% macro suites_interval() -%}
    pass_rate_interval(
        {{ collect({'n': 'case_count', 'total': 'score_total', 'total_squares': 'score_squares'}) }}
    )
{%- endmacro %}


{% macro sample_variance(prefix) -%}
    {{ ratio(
        prefix ~ '_squares - ' ~ prefix ~ '_total * ' ~ prefix ~ '_total / ' ~ prefix ~ '_count',
        prefix ~ '_count - 1'
    ) }}
{%- endmacro %}


{# The rank within a slice, best first. Equal figures share it: 1, 1, 3. #}
{% macro rank_by(figure, category, first_by=none) -%}
    cast(rank() over (
        partition by time_window, {{ category }}
        order by {{ first_by ~ ' desc, ' if first_by }}{{ at_nine_places(figure) }} desc
    ) as integer)
{%- endmacro %}
