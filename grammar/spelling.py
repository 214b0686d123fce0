"""Which known word a misspelt one was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches


def near(word: str, known: Iterable[str], cutoff: float = 0.7) -> list[str]:
    """The likeliest first. Two letters swapped count as near, however short the word."""
    others = sorted(set(known) - {word})
    swaps = {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)}
    return [one for one in others if one in swaps] or get_close_matches(word, others, cutoff=cutoff)
