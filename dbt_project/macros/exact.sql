{# Counts may be fractions. As decimals, they add up to the same sum in any order. #}
{% macro exact(count) -%}
    cast({{ count }} as decimal(18, 6))
{%- endmacro %}
