"""The report: one HTML file, made from the published tables alone."""
