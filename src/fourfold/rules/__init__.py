"""Collections of rules: their counts, measures, text and filters."""
