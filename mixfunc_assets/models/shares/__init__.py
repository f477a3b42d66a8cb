"""The zone model: what share of each zone's space every function has. See docs/method.md."""
