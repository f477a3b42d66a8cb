{# The rows of a monthly model that fall in the analysis window. #}
{% macro in_window(model) -%}
    select monthly.*
    from {{ model }} as monthly
    inner join {{ source('window', 'analysis_window') }} as analysis
        on monthly.month between analysis.first_month and analysis.last_month
{%- endmacro %}
