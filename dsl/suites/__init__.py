"""The tests of a pack: its examples, its snapshots, and what they leave unreached."""
