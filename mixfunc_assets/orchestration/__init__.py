"""The Dagster side: assets, checks, the job and its automation."""
