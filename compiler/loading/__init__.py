"""Find packs, read their files and follow their `uses` lines."""
