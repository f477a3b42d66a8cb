{{ shares_of(source('landed', 'land_use_weights')) }}
