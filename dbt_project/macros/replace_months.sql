{# The months that this model must rebuild. The empty one keeps a query valid without any. #}
{% macro stale_month_list() -%}
    {%- set query = "select month from main.stale_months where name = '" ~ this.name ~ "'" -%}
    {{- return([""] + (run_query(query).columns[0].values() | list if execute else [])) -}}
{%- endmacro %}

{# As literals, so that DuckDB opens only their files. #}
{% macro stale_months() -%}
    ('{{ stale_month_list() | join("', '") }}')
{%- endmacro %}

{# dbt's delete+insert would leave behind a month that has become empty. #}
{% macro get_incremental_replace_months_sql(arguments) %}
    delete from {{ arguments.target_relation }} where month in {{ stale_months() }};
    insert into {{ arguments.target_relation }} by name from {{ arguments.temp_relation }};
{% endmacro %}
