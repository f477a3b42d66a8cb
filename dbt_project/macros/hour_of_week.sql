{# 0 is Monday 00:00. Times are the city's wall clock, so daylight saving is already in them. #}
{% macro hour_of_week(time) -%}
    cast((isodow({{ time }}) - 1) * 24 + hour({{ time }}) as smallint)
{%- endmacro %}
