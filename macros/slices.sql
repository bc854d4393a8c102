{#
A slice is one leaderboard: a time window, and a category or `(all)`.

Windows nest and are numbered from the shortest, so a row counts in a range of them. Totals are
taken once for each range and category, and then rolled up into every slice that they belong to.
#}

{# Joins `windows`: the shortest that holds a time. None holds one after `as_of`; no time is oldest. #}
{% macro is_first_window_of(recorded_at) -%}
    coalesce({{ recorded_at }}, windows.oldest_time) between windows.starts_at and windows.adds_until
{%- endmacro %}


{# Two rows for each window: one for each category alone, one for all of them pooled. #}
{% macro slices(windows) -%}
    (
        select time_window, window_no, false as is_pooled from {{ windows }}
        union all
        select time_window, window_no, true as is_pooled from {{ windows }}
    )
{%- endmacro %}


{# With `slices` joined: the slice's category. #}
{% macro slice_category(category) -%}
    case when slices.is_pooled then '(all)' else {{ category }} end
{%- endmacro %}


{% macro counts_in(rows, windows) -%}
    {{ windows }}.window_no between {{ rows }}.first_window_no and {{ rows }}.last_window_no
{%- endmacro %}


{#
A join that changes no row, but makes DuckDB hand the next UDF one `batch_no` at a time. Given a
plain equality, or no join, it passes up to 2,048 rows at once, however large their results.
#}
{% macro one_batch_at_a_time(rows) -%}
    inner join (select distinct batch_no from {{ rows }} as numbered) as batches
        on {{ rows }}.batch_no - batches.batch_no = 0
{%- endmacro %}


{# The rank within a slice, best first. Equal figures share it: 1, 1, 3. #}
{% macro rank_by(figure, slice, first_by=none) -%}
    cast(rank() over (
        partition by {{ slice }}
        order by {{ first_by ~ ' desc, ' if first_by }}{{ at_nine_places(figure) }} desc nulls last
    ) as integer)
{%- endmacro %}


{# What every board's own mart takes from `leaderboards`. #}
{% macro uncertainty_columns(board) -%}
    {% for column in ['std_error', 'ci_low', 'ci_high', 'interval_note', 'rank_best', 'rank_worst'] -%}
        {{ board }}.{{ column }}{{ ', ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{# The councils up to `as_of`, each with the shortest window that holds it. #}
{% macro in_windows(councils, windows) -%}
    (
        select councils.record_no, councils.category, councils.cluster_id, windows.window_no as first_window_no
        from {{ councils }} as councils
        inner join {{ windows }} as windows on {{ is_first_window_of('councils.recorded_at') }}
    )
{%- endmacro %}


{% macro spending(attempts) -%}
    {{ ratio('sum(' ~ attempts ~ '.cost_usd)', 'count(' ~ attempts ~ '.cost_usd)') }} as mean_cost_usd,
    {{ percentile(attempts ~ '.latency_ms', 0.5) }} as p50_latency_ms,
    {{ percentile(attempts ~ '.latency_ms', 0.95) }} as p95_latency_ms
{%- endmacro %}


{# Orders runs from the latest. Those with no time are the oldest, in the order of their loading. #}
{% macro latest_first(run_at) -%}
    {{ run_at }} desc nulls last,
    case when {{ run_at }} is null then load_order end desc nulls last,
    run_id desc
{%- endmacro %}
