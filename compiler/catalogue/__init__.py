"""One description of each declaration, for whatever shows, compares, prints or exports a pack.

`entries` holds what the text says, and `values` what the things as declared come to. Nothing here reads the
compiler's context: `cataloguing` does, once.
"""

from .entries import Catalogue, Entry, Field, General, Option, Parameter, Part, Row, Setting

__all__ = ["Catalogue", "Entry", "Field", "General", "Option", "Parameter", "Part", "Row", "Setting"]
