"""The Dagster side: assets by group, one IO manager, resources and automation."""
