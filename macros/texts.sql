{# Aggregates reasons into lines. Where they are too long together, each is cut to an equal share. #}
{% macro joined_reasons(relation, key) -%}
    {% set peers = 'over (partition by ' ~ key | join(', ') ~ ')' -%}
    select {{ key | join(', ') }}, {{ joined_texts('reason', 'chr(10)') }} as reason
    from (
        select
            {{ key | join(', ') }},
            case
                when sum(length(reason) + 1) {{ peers }} <= max_text_length + 1 then reason
                else left(reason, cast(
                    {{ quotient('max_text_length + 1', 'count(*) ' ~ peers) }} - 1 as integer
                ))
            end as reason
        from {{ relation }}
        cross join {{ ref('stg_settings') }} as settings
    ) as shares
    where reason != ''
    group by {{ key | join(', ') }}
{%- endmacro %}


{# Joins on an attempt's key. Its time is part of that only where it has no run. #}
{% macro same_attempt(left, right) -%}
    {{ same(left, right, ['run_id', 'model', 'suite_id', 'case_id', 'attempt']) }}
    and {{ left }}.rolling_at is not distinct from {{ right }}.rolling_at
{%- endmacro %}
