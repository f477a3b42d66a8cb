{#
    The recipe of each month: those of all the located rows in `meta.months_of`. Months of posts
    that are judged `meta.together` share theirs, with the settings for cleaning them: the months
    of a `year`, or all that the model is fitted on, for the `fit`.
#}
{% macro month_recipes() -%}
    {%- set own -%}
        select month, string_agg(inputs, ' ' order by name) as inputs from main.built_months
        where name in ('{{ model.config.meta.months_of | join("', '") }}')
        group by month
    {%- endset -%}
    {%- set by_year -%}
        select month, md5(concat_ws(
            ' ', reject_default_points, reject_templates, posts_per_user,
            list_sort(list(month || inputs) over (partition by year))
        )) as inputs
        from ({{ own }}) inner join main.post_years using (month) cross join main.analysis_window
    {%- endset -%}
    {%- set by_fit -%}
        select month, md5(concat_ws(' ', max_posts, list_sort(list(month || inputs) over ()))) as inputs
        from ({{ by_year }}) cross join main.analysis_window
        where month between fitted_posts_first_month and fitted_posts_last_month
    {%- endset -%}
    {{ {'year': by_year, 'fit': by_fit}.get(model.config.meta.get('together'), own) }}
{%- endmacro %}

{# The months that are being built. A constant to DuckDB, which opens only their files. #}
{% macro stale_months() -%}
    getvariable('stale_months')
{%- endmacro %}

{#
    Replaces the months whose recipe differs from the one that they were built with, in one
    transaction. dbt's incremental models would keep a month that has become empty, and hold all
    new rows in memory. With `meta.one_by_one`, each month is a query of its own, to bound memory.
#}
{% materialization by_month, adapter='duckdb' %}
    {%- set target = this.incorporate(type='table') -%}
    {%- set is_new = load_cached_relation(this) is none or should_full_refresh() -%}
    {%- set changed -%}
        select distinct month from (
            from ({{ month_recipes() }})
            union all
            select month, inputs from main.built_months
            where name = '{{ this.name if not is_new }}'
        )
        group by month, inputs
        having count(*) = 1
        order by month
    {%- endset -%}
    {%- set stale = run_query(changed).columns[0].values() | list -%}

    {% call statement('main') %}
        {% if is_new %}
            set variable stale_months = cast([] as varchar[]);
            drop table if exists {{ target }};
            {{ create_table_as(false, target, sql) }}
        {% endif %}
        {% for months in stale | batch(1 if model.config.meta.one_by_one else stale | length) %}
            set variable stale_months = {{ months }};
            delete from {{ target }} where month in {{ stale_months() }};
            insert into {{ target }} by name ({{ sql }});
        {% endfor %}
        delete from main.built_months where name = '{{ this.name }}';
        insert into main.built_months
        select '{{ this.name }}', month, inputs from ({{ month_recipes() }})
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [target]}) }}
{% endmaterialization %}
