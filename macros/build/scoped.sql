{#
The one incremental materialization. A model's `meta.scope` says which of its rows a change
to records of `meta.kind` makes stale:

  record  those of the changed records
  block   the totals of each block of records with one that changed or moved between windows
  run     those of the suite runs with a changed case
  kind    all of them, when any such record changed
  window  all of them, also when one moved between windows
  sweep   like `window`, but computed in batches
  always  all of them, at every build

Stale rows are deleted by what changed, not by the keys of the new rows, so a correction that
shrinks a record leaves nothing behind. Changes stay pending until a build is published, so
running a model again after a failure is harmless. Batches keep memory flat.
#}
{% materialization scoped, adapter='duckdb' %}
    {% set plan = call_plugin('plan', {'scope': model.meta.scope, 'kind': model.meta.get('kind')}) %}
    {% set statements = [] %}
    {% if plan.stale %}
        {% do statements.append('delete from ' ~ this ~ ' where ' ~ plan.stale) %}
    {% endif %}
    {% for batch in plan.batches %}
        {% set query = compiled_code | replace(in_batch(), batch) %}
        {% if plan.rebuild and loop.first %}
            {% do statements.append('create or replace table ' ~ this ~ ' as ' ~ query) %}
            {% do statements.append(column_comments('table')) %}
        {% else %}
            {% do statements.append('insert into ' ~ this ~ ' ' ~ query) %}
        {% endif %}
    {% endfor %}
    {{ return(run_statements(statements)) }}
{% endmaterialization %}


{#
A view. Its own database goes unnamed in it, so that it still works in the published file,
under whatever name a client attaches that.
#}
{% materialization plain_view, adapter='duckdb' %}
    {% set query = compiled_code | replace('"' ~ this.database ~ '".', '') %}
    {{ return(run_statements(
        ['create or replace view ' ~ this ~ ' as ' ~ query, column_comments('view')]
    )) }}
{% endmaterialization %}


{# Stands where a model filters its input to the batch in hand. Left alone, it keeps every row. #}
{% macro in_batch() -%}
    true /* in batch */
{%- endmacro %}


{# Records are totalled in blocks of 4,096. BLOCK_BITS in build/plan.py must agree. #}
{% macro block_of(record_no) -%}
    ({{ record_no }} >> 12)
{%- endmacro %}


{% macro run_statements(statements) %}
    {% call statement('main', auto_begin=false) %}
        {{ statements | select | join('\n;\n') or 'select 1' }}
    {% endcall %}
    {{ return({'relations': []}) }}
{% endmacro %}


{# Marts carry their documentation, for any DuckDB client to show. #}
{% macro column_comments(relation_type) %}
    {% set comments = [] %}
    {% if this.schema in ('marts', 'audit') %}
        {% do comments.append(comment_on(relation_type ~ ' ' ~ this, model.description)) %}
        {% for name, column in model.columns.items() %}
            {% do comments.append(comment_on('column ' ~ this ~ '."' ~ name ~ '"', column.description)) %}
        {% endfor %}
    {% endif %}
    {{ return(comments | join(';\n')) }}
{% endmacro %}


{% macro comment_on(subject, text) %}
    {{ return('comment on ' ~ subject ~ " is '" ~ text | trim | replace("'", "''") ~ "'") }}
{% endmacro %}
