"""`rulebrew lsp`"""

import click


@click.command(short_help="Run the language server, for an editor.")
@click.option("--stdio", is_flag=True, hidden=True, help="Some editors add this. It is the only way.")
def lsp(stdio: bool) -> None:
    """Speak the Language Server Protocol on standard input and output. An editor starts this for you."""
    import gc

    from ..lsp.features import server

    gc.set_threshold(50_000)  # unlike other commands, this one runs for hours
    server.start_io()
