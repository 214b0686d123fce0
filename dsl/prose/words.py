"""Small pieces of English, and links within a text.

A link is `key` and `words` between NUL characters, which no `.rules` file can hold.
"""

import re
from collections.abc import Iterable, Iterator

_NEGATIVES = {
    "can": "cannot",
    "is": "is not",
    "are": "are not",
    "has": "does not have",
    "may": "may not",
    "was": "was not",
    "must": "need not",
}
VERBS = frozenset(_NEGATIVES)


def link(key: str, words: str) -> str:
    return f"\0{key}\0{words}\0"


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of words, with the key that it links to or with none."""
    parts = text.split("\0")
    for at in range(0, len(parts), 3):
        yield parts[at], ""
        if at + 2 < len(parts):
            yield parts[at + 2], parts[at + 1]


def without_links(text: str) -> str:
    return "".join(words for words, _ in pieces(text))


def spaced(name: str) -> str:
    """Two or three letters with no vowel stand for something: `max-hp` is "max HP"."""
    return re.sub(
        r"\b[^\W\daeiouyA-Z\x80-\U0010ffff]{2,3}\b", lambda word: word[0].upper(), re.sub("[-_]", " ", name)
    )


def capital(text: str) -> str:
    return re.sub(r"^(\0[^\0]*\0)?([^\0])", lambda start: (start[1] or "") + start[2].upper(), text, count=1)


def sentence(text: str) -> str:
    return capital(text) + ("." if without_links(text).rstrip("”")[-1:] not in ".!?" else "")


def joined(items: Iterable[str], word: str = "and") -> str:
    *most, last = list(items) or ["nothing"]
    return f"{', '.join(most)} {word} {last}" if most else last


def owned(owner: str, what: str) -> str:
    return f"its {what}" if owner == "it" else f"{owner}'s {what}"


def negated(claim: str) -> str:
    """By its first helping verb, or else its first verb that ends in -s."""
    if re.search(r"\bhas \w+ed\b", claim):
        return claim.replace("has ", "has not ", 1)
    if verb := re.search(rf"(?<=[ \0])({'|'.join(VERBS)})(?=[ \0]|$)", claim):
        return claim[: verb.start()] + _NEGATIVES[verb[1]] + claim[verb.end() :]
    if verb := re.search(r"(?<=\0)[a-z]+s(?=[ \0])", claim):
        return f"{claim[: verb.start()]}does not {_bare(verb[0])}{claim[verb.end() :]}"
    return f"it is not so that {claim}"


def _bare(verb: str) -> str:
    """Of a verb that ends in -s."""
    if re.search(r"(ss|zz|x|[cs]h|[dg]o)es$", verb):
        return verb[:-2]
    return re.sub(r"(?<=\w\w)ie$", "y", verb[:-1])


def singular(noun: str) -> str:
    return re.sub("(?<!s)s$", "", re.sub("ies$", "y", noun))


def after_one(words: str) -> str:
    """` hit points to` becomes ` hit point to`."""
    return re.sub(r"^( (?:(?!to |of |as )\w+ )??\w{2,}[^\Wsuia])s\b", r"\1", words)


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun + ("es" if re.search("(s|x|ch|sh|hero)$", noun) else "s")


def as_predicate(name: str) -> str:
    """`is-melee` and `sees-through` hold a verb, and `granted` needs one."""
    first = name.casefold().partition("-")[0]
    if first in VERBS or re.search("[^su]s$", first):
        return spaced(name)
    return f"{'has' if '-' in name and not name.endswith(('ed', 'ing')) else 'is'} {spaced(name)}"
