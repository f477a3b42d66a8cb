"""Statistics and baselines that say whether the maps are right."""
