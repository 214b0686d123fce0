"""The drivers that take one path through a game: seeded, typed, scripted, or many times over."""
