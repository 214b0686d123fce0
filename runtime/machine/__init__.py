"""The interpreter, and the world that it changes.

Read `things` and `world`, then `evaluation` and `steps`, which link code to closures, and then `interpreter`.
"""
