"""From many true rules to a short list of tested findings."""
