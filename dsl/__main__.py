"""`python -m rulebrew.dsl`, for when the `rulebrew` command is not on the PATH."""

from .cli import main

if __name__ == "__main__":
    main(prog_name="rulebrew")
