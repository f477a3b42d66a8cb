"""Shares of the activity: whose trips a zone has, by month, period and part of the week."""
