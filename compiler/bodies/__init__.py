"""Check the names and types of statements and expressions, into the typed tree."""
