{# Fails on a row for which a rule is false. #}
{% test holds(model, rule) %}
    select * from {{ model }} where not ({{ rule }})
{% endtest %}
