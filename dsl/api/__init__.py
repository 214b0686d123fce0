"""The public classes and functions. They are imported from `rulebrew.dsl`."""
