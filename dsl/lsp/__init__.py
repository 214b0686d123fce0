"""The language server. It turns the answers of `editing` into those of the protocol."""
