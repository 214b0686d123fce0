"""The language in plain English, for the rulebook, `show`, `play` and editors."""
