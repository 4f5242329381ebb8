"""Attributes, literals, cedents, rules and knowledge formulas, and their text."""
