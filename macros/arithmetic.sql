{#
A sum of doubles depends on the order of its terms, and so on the order in which records arrived.
These add in binary fixed point instead: exactly, in any order, and in any number of stages.
A term must be smaller than 2 ^ (63 - bits): under 128 at the default.
#}
{% macro fixed(value, bits=56) -%}
    {{ nearest_integer('cast(' ~ value ~ ' as double) * ' ~ 2 ** bits ~ 'e0') }}
{%- endmacro %}

{% macro fixed_sum(value, bits=56) -%}
    {{ wide_sum(fixed(value, bits)) }}
{%- endmacro %}

{% macro unfixed(total, bits=56) -%}
    (cast({{ total }} as double) / {{ 2 ** bits }}e0)
{%- endmacro %}

{# A whole exact sum in one stage, as a double. #}
{% macro exact_sum(value, bits=56) -%}
    {{ unfixed(fixed_sum(value, bits), bits) }}
{%- endmacro %}

{% macro exact_mean(value, bits=56) -%}
    {{ ratio(exact_sum(value, bits), 'count(' ~ value ~ ')') }}
{%- endmacro %}


{# A quotient as a double on every engine; null, never infinite, over zero. #}
{% macro ratio(top, bottom) -%}
    (cast({{ top }} as double) / nullif(cast({{ bottom }} as double), 0))
{%- endmacro %}


{% macro count_where(condition) -%}
    count(case when {{ condition }} then 1 end)
{%- endmacro %}


{# A sum of counts, kept a bigint. #}
{% macro total_of(count) -%}
    cast(coalesce(sum({{ count }}), 0) as bigint)
{%- endmacro %}


{# Ranks compare figures at nine places. #}
{% macro at_nine_places(value) -%}
    floor(({{ value }}) * 1e9 + 5e-1)
{%- endmacro %}


{# A score of 1 to 10: rounded once, half up. Casting a decimal does that; a double won't do. #}
{% macro as_score(value) -%}
    cast({{ value }} as decimal(4, 2))
{%- endmacro %}


{# A mean of scores, rounded in whole numbers: as a double, that of 8.99 and 9.00 rounds down. #}
{% macro rounded_mean(mean, count) -%}
    {% set hundredths = nearest_integer(mean ~ ' * ' ~ count ~ ' * 100') -%}
    {{ quotient('2 * ' ~ hundredths ~ ' + ' ~ count, '2 * ' ~ count) }} * 0.01
{%- endmacro %}


{#
A term of a weighted score, as a whole number: the score's millionths times the weight's billionths.
Adding the decimals themselves would widen them to 128 bits, and double the time of `int_marks`.
#}
{% macro weighted(score, weight) -%}
    {{ nearest_integer('cast(' ~ score ~ ' as double) * 1e6') }}
    * {{ nearest_integer('cast(' ~ weight ~ ' as double) * 1e9') }}
{%- endmacro %}

{# A sum of `weighted` terms as a score, rounded half up. #}
{% macro weighted_as_score(total) -%}
    {{ as_score('cast(' ~ quotient(total ~ ' + 5000000000000', 10 ** 13) ~ ' as smallint) * 0.01') }}
{%- endmacro %}


{# An exact sum of terms of any size below 2 ^ 63: whole parts and fractions are added apart. #}
{% macro exact_total(value) -%}
    {% set whole = nearest_integer(value) -%}
    (cast({{ wide_sum(whole) }} as double) + {{ exact_sum('(' ~ value ~ ') - ' ~ whole) }})
{%- endmacro %}


{#
A mean of a few doubles of any size, added in order. Shrinking them first prevents overflow.
The `weight` of a null must be 0.
#}
{% macro ordered_mean(value, weight=none) -%}
    {% set term = '(' ~ value ~ ') / 4294967296e0' ~ (' * ' ~ weight if weight) -%}
    {% set count = 'sum(' ~ weight ~ ')' if weight else 'count(' ~ value ~ ')' -%}
    case
        when min({{ value }}) = max({{ value }}) then min({{ value }})
        else {{ ordered_sum(term) }} / nullif({{ count }}, 0) * 4294967296e0
    end
{%- endmacro %}
