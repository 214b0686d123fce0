"""What the lints look at: the packs that compiled, and what can be worked out about them."""
