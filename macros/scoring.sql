{# The dimensions that have columns of their own. A user's others are rows of stg_other_scores. #}
{% macro rubric_dimensions() %}
    {{ return(['accuracy', 'relevance', 'completeness', 'conciseness', 'clarity']) }}
{% endmacro %}


{% macro judge_dimensions() %}
    {{ return([
        'correctness', 'completeness', 'adherence', 'actionability',
        'efficiency', 'safety', 'consistency',
    ]) }}
{% endmacro %}


{# Needs `settings` in scope. The comparison is in decimals, so 4 of 5 meets 0.8. #}
{% macro confidence(votes, possible_votes) -%}
    case
        when {{ possible_votes }} = 0 then 'low'
        when {{ votes }} >= settings.high_confidence * {{ possible_votes }} then 'high'
        when {{ votes }} >= settings.medium_confidence * {{ possible_votes }} then 'medium'
        else 'low'
    end
{%- endmacro %}


{# Joins a step of a ladder such as the grade bands: from its `min_score`, up to the next step. #}
{% macro on_step(score, ladder) -%}
    {{ score }} >= {{ ladder }}.min_score and {{ score }} < {{ ladder }}.below_score
{%- endmacro %}


{# Keeps the rows of current records: not superseded, and not a duplicate. #}
{% macro is_current(table, retired) -%}
    not exists (select 1 from {{ retired }} as retired where retired.record_no = {{ table }}.record_no)
{%- endmacro %}


{# Raw keeps a score that is off the scale as 0. #}
{% macro is_off_scale(score) -%} ({{ score }} = 0) {%- endmacro %}


{# What a ladder gives for a score, with no join on a range: few distinct scores occur. #}
{% macro step_of(score, ladder, column) -%}
    (select max(steps.{{ column }}) from {{ ladder }} as steps where {{ on_step(score, 'steps') }})
{%- endmacro %}


{# The scores on which `rubric_health` compares reviewers, by the name that it gives each. #}
{% macro compared_scores() %}
    {% set scores = {'(holistic)': 'holistic_score', '(weighted)': 'rubric_score'} %}
    {{ return(dict(zip(rubric_dimensions(), rubric_dimensions()), **scores)) }}
{% endmacro %}


{# With int_run_models joined as `models`. #}
{% macro numbered_attempt(attempt) -%}
    cast(least({{ attempt }} + models.attempt_offset, 2147483647) as integer)
{%- endmacro %}


{# With `words` joined on its classification. A graded case that has none counts as its grade. #}
{% macro case_accuracy(cases) -%}
    cast(coalesce({{ cases }}.accuracy, words.value, 0) as decimal(7, 6))
{%- endmacro %}


{# A name as a cell of a policy file. #}
{% macro csv_cell(name) -%}
    case
        when contains({{ name }}, ',') or contains({{ name }}, '"')
            then '"' || replace({{ name }}, '"', '""') || '"'
        else {{ name }}
    end
{%- endmacro %}


{# Joins what the policy says of each row's metric: in its own suite, and in any. #}
{% macro join_metric_policy(rows, policy) -%}
    left join {{ policy }} as own_rule on {{ same(rows, 'own_rule', ['metric', 'suite_id']) }}
    left join {{ policy }} as general_rule
        on {{ rows }}.metric = general_rule.metric and general_rule.suite_id is null
{%- endmacro %}

{% macro metric_policy(column) -%}
    coalesce(own_rule.{{ column }}, general_rule.{{ column }})
{%- endmacro %}


{# Joins `metrics`, keeping the rates that stand on the suites board: a named run's, with no cases. #}
{% macro join_suite_rates(rows, metrics) -%}
    inner join {{ metrics }} as metrics
        on {{ same(rows, 'metrics', ['suite_id', 'metric']) }}
        and metrics.suite_name is not null
        and {{ rows }}.run_id != '(none)'
        and not {{ rows }}.has_cases
{%- endmacro %}


{# A row of int_item_values as the suites board scores it: a missing value is 0. #}
{% macro suite_score(items) -%}
    coalesce({{ items }}.score * ({{ items }}.value_count / {{ items }}.attempt_count), 0e0)
{%- endmacro %}
