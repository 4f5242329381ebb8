"""From files and frames to categories, and on to bit strings."""
