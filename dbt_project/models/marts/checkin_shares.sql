{{ shares_of(source('landed', 'checkins_weights')) }}
