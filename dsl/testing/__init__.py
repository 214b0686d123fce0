"""Test a pack: its examples, its snapshots and what they leave unreached, for `rulebrew test` and pytest."""
