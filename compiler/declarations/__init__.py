"""One module for each sort of declaration, from its syntax to its runtime object."""
