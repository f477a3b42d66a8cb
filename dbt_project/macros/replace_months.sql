{# The months that this model must rebuild, as literals so that DuckDB opens only their files. #}
{% macro stale_months() -%}
    {%- set months = [] -%}
    {%- if execute -%}
        {%- set query = "select month from main.stale_months where name = '" ~ this.name ~ "'" -%}
        {%- set months = run_query(query).columns[0].values() -%}
    {%- endif -%}
    (''{% for month in months %}, '{{ month }}'{% endfor %})
{%- endmacro %}

{# dbt's delete+insert would leave behind a month that has become empty. #}
{% macro get_incremental_replace_months_sql(arguments) %}
    delete from {{ arguments.target_relation }} where month in {{ stale_months() }};
    insert into {{ arguments.target_relation }} by name from {{ arguments.temp_relation }};
{% endmacro %}
