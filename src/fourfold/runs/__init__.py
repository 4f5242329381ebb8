"""Whole jobs, from a study or a bare table to a saved result."""
