"""Turn what a homebrewer already has into `.rules` text: a random table, or a spreadsheet of things."""
