"""A game in progress: its moves, its saved form, and what can be asked about it at the table."""
