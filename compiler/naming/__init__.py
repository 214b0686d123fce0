"""What is declared where: symbols, and the fields, settings and options that each has."""
