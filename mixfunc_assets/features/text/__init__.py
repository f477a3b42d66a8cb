"""Posts to tokens and verbs, in English and Chinese."""
