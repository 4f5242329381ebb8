"""Consequences of domain knowledge: 4ft-Filter and 4ft-Synt."""
