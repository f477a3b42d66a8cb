{# Authors where they are known. Any other post stands for a person of its own. #}
{% macro people(posts) -%}
    cast(
        count(distinct {{ posts }}.user_key) + count(*) - count({{ posts }}.user_key) as bigint
    )
{%- endmacro %}
