{# Weights as shares of their place, with a zero for each function that the place lacks. #}
{% macro shares_of(weights) -%}
    with weights as (
        select * from {{ weights }}
        where weight > 0
    ),

    places as (
        select
            unit,
            place_id,
            sum(weight order by "function") as total
        from weights
        group by unit, place_id
    )

    select
        places.unit,
        places.place_id,
        functions."function",
        coalesce(weights.weight, 0) / places.total as share
    from places
    cross join (select distinct "function" from weights) as functions
    left join weights using (unit, place_id, "function")
{%- endmacro %}
