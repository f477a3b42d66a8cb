# For Dagster's own commands in a checkout. Each warehouse has an instance of its own.
telemetry:
  enabled: false
