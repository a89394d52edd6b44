"""Whole jobs, each in one call."""
