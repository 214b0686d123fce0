"""The lines that differ between two blocks, shown in their nesting."""

from difflib import SequenceMatcher


def differing(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    """Every line of both, marked with `-`, `+` or a space."""
    marked: list[tuple[str, str]] = []
    for sort, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        marked += [(" " if sort == "equal" else "-", line) for line in before[a:b]]
        marked += [("+", line) for line in after[c:d] if sort != "equal"]
    return marked


def excerpt(before: list[str], after: list[str]) -> list[str]:
    """Each changed line, with its neighbours and the lines that any of those stand under."""
    marked = differing(before, after)
    changed = [at for at, (mark, _) in enumerate(marked) if mark != " "]
    shown = {near for at in changed for near in (at - 1, at, at + 1)}
    for side in "-+":
        openers: list[tuple[int, int]] = []  # the indent and the place of each line that is still open
        for at, (mark, line) in enumerate(marked):
            if mark in (" ", side):
                indent = len(line) - len(line.lstrip())
                openers = [*(opener for opener in openers if opener[0] < indent), (indent, at)]
                if at in shown:
                    shown.update(place for _, place in openers)
    lines: list[str] = []
    for at, (mark, line) in enumerate(marked):
        if at in shown:
            lines.append(f"{mark} {line}")
        elif at - 1 in shown or at == 0:
            lines.append(f"  {line[: len(line) - len(line.lstrip())]}…")
    return lines
