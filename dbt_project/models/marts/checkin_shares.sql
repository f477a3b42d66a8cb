{{ config(enabled='checkins' in var('kinds')) }}

{{ shares_of(source('landed', 'checkins_weights')) }}
