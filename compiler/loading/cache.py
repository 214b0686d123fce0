"""Parse each text once: in memory for any file, and on disk for the shipped packs.

A cache file starts with a digest of its own contents, the text and the parser's code. One that is damaged
or out of date fails to match, and the text is parsed again.
"""

import os
import pickle
import sys
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path

from attrs import evolve
from platformdirs import user_cache_path

from ...grammar.parser import GRAMMAR, File, parse_file
from ...grammar.source import Source
from ...grammar.syntax import Example

_DIGEST_SIZE = sha256().digest_size


def parse(source: Source, is_shipped: bool, with_examples: bool) -> File:
    is_stored = is_shipped and not os.environ.get("RULEBREW_NO_CACHE")
    return _parsed(source.name, "\n".join(source.lines), is_stored, with_examples or not is_stored)


@lru_cache(maxsize=600)
def _parsed(name: str, text: str, is_stored: bool, with_examples: bool) -> File:
    """Examples are half of a shipped pack, and most commands have no use for them."""
    if not is_stored:
        return parse_file(Source(name, text))
    path = _folder() / f"{sha256(f'{with_examples} {name}'.encode(errors='replace')).hexdigest()[:32]}.parsed"
    stamp = _parser_stamp() + f"{with_examples} {name}\n{text}".encode(errors="replace")
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:_DIGEST_SIZE] == sha256(stamp + stored[_DIGEST_SIZE:]).digest():
            return pickle.loads(stored[_DIGEST_SIZE:])
    file = parse_file(Source(name, text))
    if not with_examples:
        file = evolve(
            file, declarations=tuple(part for part in file.declarations if not isinstance(part, Example))
        )
    if not file.mistakes:
        with suppress(OSError, RecursionError):
            pickled = pickle.dumps(file, pickle.HIGHEST_PROTOCOL)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(sha256(stamp + pickled).digest() + pickled)
    return file


@cache
def _folder() -> Path:
    return user_cache_path("rulebrew", appauthor=False)


@cache
def _parser_stamp() -> bytes:
    code = [path.read_bytes() for path in [GRAMMAR, *sorted(GRAMMAR.parent.glob("*.py"))]]
    return sha256(b"".join([sys.version.encode(), *code])).digest()
