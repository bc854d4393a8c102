{# Join conditions on the numbered parts of a council. #}

{% macro same_review(left, right) -%}
    {{ left }}.record_no = {{ right }}.record_no and {{ left }}.review_no = {{ right }}.review_no
{%- endmacro %}


{% macro same_response(left, right) -%}
    {{ left }}.record_no = {{ right }}.record_no and {{ left }}.response_no = {{ right }}.response_no
{%- endmacro %}


{% macro same_mark(left, right) -%}
    {{ same_review(left, right) }} and {{ left }}.response_no = {{ right }}.response_no
{%- endmacro %}


{# Joins on columns of the same name. #}
{% macro same(left, right, columns) -%}
    {% for column in columns -%}
        {{ left }}.{{ column }} = {{ right }}.{{ column }}{{ ' and ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
