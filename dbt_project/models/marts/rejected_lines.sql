{% for kind in var('kinds') %}
    select
        '{{ kind }}' as source,
        file,
        unnest(lines) as line,
        outcome
    from {{ source('landed', kind ~ '_files') }}
    {% if not loop.last %}union all{% endif %}
{% endfor %}
