"""One lint a file, named for what it finds. Its docstring is the page that `rulebrew explain` prints.

Each has a `SEVERITY`, and a `check` that takes a `LintContext` and yields findings. Its fixture
is `tests/lints/NAME.rules`.
"""
