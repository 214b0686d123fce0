"""Write a label as a CSV cell that a spreadsheet leaves as it is, and never runs or makes a date of."""

import re

# Where the comma is the decimal sign, a spreadsheet cuts at these, even inside the quotes of a later cell.
_PIECES = re.compile(r"[^;\t\r\n]+")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # a sixteenth digit would be rounded
_FORMULA = re.compile(r'[\s"]*[=+\-@#＝＋－＠]')
# The only letters in a number, a time or a date, with the months of the languages of western Europe.
_DATE_WORDS = re.compile(
    r"(?i)(?<![^\W\d])(?:[et]|[ap]m?|(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|a[bpv]r|m[ae][iyg]|ju[nli]|giu|lug"
    r"|a[ug][go]|ao[uû]|se[pt]|o[cku]t|ott|nov|d[eéi][cz])[^\W\d]*)(?![^\W\d])"
)


def text_cell(label: str) -> str:
    """A whole number stays a number. Whatever else might not stay text gets an apostrophe in front."""
    cell = _PIECES.sub(lambda piece: f"'{piece[0]}" if _is_at_risk(piece[0]) else piece[0], label)
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[,;\t\r\n"]', cell) else cell


def _is_at_risk(text: str) -> bool:
    looks_numeric = any(map(str.isdecimal, text)) and not any(map(str.isalpha, _DATE_WORDS.sub("", text)))
    return bool(looks_numeric or _FORMULA.match(text)) and not _WHOLE_NUMBER.fullmatch(text)
