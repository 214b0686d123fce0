"""The lines that differ between two blocks, shown in their nesting."""

from collections.abc import Iterator
from difflib import Match, SequenceMatcher

_WINDOW = 400  # lines


class _Matcher(SequenceMatcher[str]):
    """It works through long texts a window at a time, since difflib's own time grows with their square."""

    def __init__(self, before: list[str], after: list[str]) -> None:
        super().__init__(None, before, after)
        self.before, self.after = before, after

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        a, b, size, is_last = 0, 0, _WINDOW, False
        while not is_last:
            old, new = self.before[a : a + size], self.after[b : b + size]
            is_last = a + size >= len(self.before) and b + size >= len(self.after)
            matcher = SequenceMatcher(None, old, new, autojunk=False)
            found = [(0, 0, len(old))] if old == new else matcher.get_matching_blocks()[:-1]
            for start, other_start, length in found:
                if blocks and (start, other_start) == (0, 0):  # it goes on from the last window
                    blocks[-1] = blocks[-1]._replace(size=blocks[-1].size + length)
                else:
                    blocks.append(Match(a + start, b + other_start, length))
            if found:
                a, b = blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size
            size = _WINDOW if found else 2 * size
        return [*blocks, Match(len(self.before), len(self.after), 0)]


def hunks(before: list[str], after: list[str], context: int) -> Iterator[str]:
    """The lines of a unified diff, without the two that name its files."""

    def span(start: int, end: int) -> str:
        return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"

    for group in _Matcher(before, after).get_grouped_opcodes(context):
        yield f"@@ -{span(group[0][1], group[-1][2])} +{span(group[0][3], group[-1][4])} @@"
        for sort, a, b, c, d in group:
            yield from ((" " if sort == "equal" else "-") + line for line in before[a:b])
            yield from (f"+{line}" for line in after[c:d] if sort != "equal")


def differing(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    """Every line of both, marked with `-`, `+` or a space."""
    marked: list[tuple[str, str]] = []
    for sort, a, b, c, d in _Matcher(before, after).get_opcodes():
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
