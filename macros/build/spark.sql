{#
On Spark every build makes every table afresh, as Parquet, in a catalog and a folder of its own.
So scopes and batches play no part, and nothing has to be dropped first.
#}
{% materialization scoped, adapter='spark' %}
    {{ return(run_statements(['create table ' ~ this ~ ' using parquet as ' ~ compiled_code])) }}
{% endmaterialization %}


{# A view outside staging is made again in the published file, so DuckDB must read its SQL too. #}
{% materialization plain_view, adapter='spark' %}
    {{ return(run_statements(['create view ' ~ this ~ ' as ' ~ compiled_code])) }}
{% endmaterialization %}
