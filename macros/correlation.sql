{#
Pearson's correlation, from a row of `item_sums` that also has `<other>_total`, `<other>_squares` and
`<other>_products`. It is null where either side does not vary.
#}
{% macro correlation(sums, other) -%}
    {% set n, x, y = sums ~ '.n', sums ~ '.', sums ~ '.' ~ other ~ '_' -%}
    {% set x_spread = '(' ~ x ~ 'squares - ' ~ x ~ 'total * ' ~ x ~ 'total / ' ~ n ~ ')' -%}
    {% set y_spread = '(' ~ y ~ 'squares - ' ~ y ~ 'total * ' ~ y ~ 'total / ' ~ n ~ ')' -%}
    case when {{ x_spread }} > 0 and {{ y_spread }} > 0 then greatest(-1e0, least(1e0,
        ({{ y }}products - {{ x }}total * {{ y }}total / {{ n }}) / sqrt({{ x_spread }} * {{ y_spread }})
    )) end
{%- endmacro %}
