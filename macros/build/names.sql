{# Schemas are named as configured: `marts`, not `main_marts`. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}


{# On DuckDB, whatever names no other database is built in the file that gets published. #}
{% macro generate_database_name(custom_database_name, node) -%}
    {%- if target.type != 'duckdb' -%}
        {{ return(none) }}
    {%- endif -%}
    {{ custom_database_name or 'scorehouse' }}
{%- endmacro %}
