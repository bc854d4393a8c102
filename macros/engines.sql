{# Everything that DuckDB and Spark spell differently. #}

{# Aggregates rows into a list of structs. `fields` lists columns, or maps names to expressions. #}
{% macro collect(fields) -%}
    {% set named = {} -%}
    {% for column in fields %}{% do named.update({column.split('.')[-1]: column}) %}{% endfor -%}
    {{ adapter.dispatch('collect', 'scorehouse')(fields if fields is mapping else named) }}
{%- endmacro %}

{% macro default__collect(fields) -%}
    list(struct_pack(
        {%- for name, value in fields.items() %}{{ name }} := {{ value }}{{ ', ' if not loop.last }}{% endfor -%}
    ))
{%- endmacro %}

{% macro spark__collect(fields) -%}
    collect_list(named_struct(
        {%- for name, value in fields.items() %}'{{ name }}', {{ value }}{{ ', ' if not loop.last }}{% endfor -%}
    ))
{%- endmacro %}


{# In a select list: one row for each member of a list. #}
{% macro each_of(list) -%}
    {{ adapter.dispatch('each_of', 'scorehouse')(list) }}
{%- endmacro %}

{% macro default__each_of(list) -%} unnest({{ list }}) {%- endmacro %}
{% macro spark__each_of(list) -%} explode({{ list }}) {%- endmacro %}


{# The members of a JSON object of texts, as a list of structs with a `key` and a `value`. #}
{% macro members_of(object) -%}
    {{ adapter.dispatch('members_of', 'scorehouse')(object) }}
{%- endmacro %}

{% macro default__members_of(object) -%}
    map_entries(from_json({{ object }}, '"map(varchar, varchar)"'))
{%- endmacro %}
{% macro spark__members_of(object) -%}
    map_entries(from_json({{ object }}, 'map<string, string>'))
{%- endmacro %}


{# The exact percentile, interpolated between neighbours. #}
{% macro percentile(value, share) -%}
    {{ adapter.dispatch('percentile', 'scorehouse')(value, share) }}
{%- endmacro %}

{% macro default__percentile(value, share) -%} quantile_cont({{ value }}, {{ share }}) {%- endmacro %}
{% macro spark__percentile(value, share) -%} percentile({{ value }}, {{ share }}) {%- endmacro %}


{# The nearest whole number, as a bigint. #}
{% macro nearest_integer(value) -%}
    {{ adapter.dispatch('nearest_integer', 'scorehouse')(value) }}
{%- endmacro %}

{% macro default__nearest_integer(value) -%} cast({{ value }} as bigint) {%- endmacro %}
{% macro spark__nearest_integer(value) -%} cast(rint({{ value }}) as bigint) {%- endmacro %}


{# An integer wide enough for sums and products of bigints. #}
{% macro wide(integer) -%}
    {{ adapter.dispatch('wide', 'scorehouse')(integer) }}
{%- endmacro %}

{% macro default__wide(integer) -%} cast({{ integer }} as hugeint) {%- endmacro %}
{% macro spark__wide(integer) -%} cast({{ integer }} as decimal(38, 0)) {%- endmacro %}


{# The sum of bigints, which cannot overflow. #}
{% macro wide_sum(integer) -%}
    {{ adapter.dispatch('wide_sum', 'scorehouse')(integer) }}
{%- endmacro %}

{% macro default__wide_sum(integer) -%} sum({{ integer }}) {%- endmacro %}
{% macro spark__wide_sum(integer) -%} sum({{ wide(integer) }}) {%- endmacro %}


{# Whole-number division of positive integers. #}
{% macro quotient(top, bottom) -%}
    {{ adapter.dispatch('quotient', 'scorehouse')(top, bottom) }}
{%- endmacro %}

{% macro default__quotient(top, bottom) -%} (({{ top }}) // ({{ bottom }})) {%- endmacro %}
{% macro spark__quotient(top, bottom) -%} (({{ top }}) div ({{ bottom }})) {%- endmacro %}


{# A column of the settings as the size of a window frame. Spark takes only a literal there. #}
{% macro frame_size(setting, settings) -%}
    {{ adapter.dispatch('frame_size', 'scorehouse')(setting, settings) }}
{%- endmacro %}

{% macro default__frame_size(setting, settings) -%} {{ setting }} {%- endmacro %}
{% macro spark__frame_size(setting, settings) -%}
    {{ run_query('select ' ~ setting ~ ' from ' ~ settings)[0][0] | int if execute }}
{%- endmacro %}


{# A sum of doubles, smallest first. #}
{% macro ordered_sum(value) -%}
    {{ adapter.dispatch('ordered_sum', 'scorehouse')(value) }}
{%- endmacro %}

{% macro default__ordered_sum(value) -%} list_sum(list_sort(list({{ value }}))) {%- endmacro %}
{% macro spark__ordered_sum(value) -%}
    aggregate(array_sort(collect_list({{ value }})), 0e0, (total, term) -> total + term)
{%- endmacro %}


{# Aggregates distinct rows into 64 bits that stand for the set of them. #}
{% macro set_id(columns) -%}
    bit_xor({{ 'xxhash64' if target.type == 'spark' else 'hash' }}({{ columns }}))
{%- endmacro %}


{# Aggregates texts into one, in the order of their characters. Nulls are left out. #}
{% macro joined_texts(text, separator) -%}
    {{ adapter.dispatch('joined_texts', 'scorehouse')(text, separator) }}
{%- endmacro %}

{% macro default__joined_texts(text, separator) -%}
    string_agg({{ text }}, {{ separator }} order by {{ text }})
{%- endmacro %}
{% macro spark__joined_texts(text, separator) -%}
    nullif(array_join(array_sort(collect_list({{ text }})), {{ separator }}), '')
{%- endmacro %}
