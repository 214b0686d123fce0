"""What a compiled pack is, and how it runs.

Read `model` (the data), then `machine` (the interpreter), then `play` (a driver).
"""
