{{ config(enabled='land_use' in var('kinds')) }}

{{ shares_of(source('landed', 'land_use_weights')) }}
