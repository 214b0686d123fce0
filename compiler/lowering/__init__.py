"""From the typed tree to the instructions that the machine runs."""
