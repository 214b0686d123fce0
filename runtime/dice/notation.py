"""Dice as values: their notation, and arithmetic on them. Nothing here rolls."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from attrs import evolve, frozen

from ..errors import RuleError, past_limit

MAX_DICE = 1_000
MAX_SIDES = 10_000

_SPECIAL_FACES = {
    "F": (-1, 0, 1),
    "66": tuple(10 * tens + ones for tens in range(1, 7) for ones in range(1, 7)),
}
_HEAD = re.compile(r"(#|[0-9]*)d(#|%|f|[0-9]+)")
_SUFFIX = re.compile(r"(kh|kl|dh|dl|ro|rr)(#|[0-9]+)|!")
_SUFFIXES = (
    "`kh1` keeps the highest, `kl1` the lowest, `dl1` drops the lowest, `!` explodes, `ro1` rerolls a 1"
)


@frozen(cache_hash=True)
class Pool:
    """Like dice thrown together."""

    count: int
    die: str  # "6", "F" or "66"
    keep: int | None = None
    keeps_highest: bool = True
    explodes: Literal["never", "before keeping", "after keeping"] = "never"
    reroll_once: tuple[int, ...] = ()
    reroll: tuple[int, ...] = ()

    @property
    def faces(self) -> Sequence[int]:
        return faces_of(self.die)

    @property
    def kept(self) -> int:
        return self.count if self.keep is None else self.keep

    @property
    def is_plain(self) -> bool:
        return self.keep is None and self.explodes == "never" and not self.reroll_once and not self.reroll

    def __str__(self) -> str:
        rerolls = [f"ro{face}" for face in self.reroll_once] + [f"rr{face}" for face in self.reroll]
        keep = "" if self.keep is None else f"k{'h' if self.keeps_highest else 'l'}{self.keep}"
        ending = {"never": keep, "before keeping": f"!{keep}", "after keeping": f"{keep}!"}[self.explodes]
        return f"{'' if self.count == 1 else self.count}d{self.die}{''.join(rerolls)}{ending}"


@frozen(cache_hash=True)
class Dice:
    """A sum of pools, each with a multiplier, and a bonus: `2d6 - d4 + 3`."""

    terms: tuple[tuple[int, Pool], ...] = ()
    bonus: int = 0

    def __attrs_post_init__(self) -> None:
        _check_count(sum(pool.count for _, pool in self.terms))

    def __add__(self, other: Dice | int) -> Dice:
        if isinstance(other, int):
            return Dice(self.terms, self.bonus + int(other))
        terms = list(self.terms)
        for times, pool in other.terms:
            if terms and pool.keep is None and terms[-1] == (times, evolve(pool, count=terms[-1][1].count)):
                pool = evolve(pool, count=terms.pop()[1].count + pool.count)
            terms.append((times, pool))
        return Dice(tuple(terms), self.bonus + other.bonus)

    __radd__ = __add__

    def __mul__(self, factor: int) -> Dice:
        terms = tuple((times * int(factor), pool) for times, pool in self.terms if factor)
        return Dice(terms, self.bonus * int(factor))

    __rmul__ = __mul__

    def __neg__(self) -> Dice:
        return self * -1

    def __sub__(self, other: Dice | int) -> Dice:
        return self + -other

    def __rsub__(self, other: int) -> Dice:
        return -self + other

    def extreme(self, highest: bool) -> int:
        """The highest or lowest total, leaving explosions aside."""
        total = self.bonus
        for times, pool in self.terms:
            faces = [face for face in pool.faces if face not in pool.reroll] if pool.reroll else pool.faces
            total += times * pool.kept * faces[-1 if highest == (times > 0) else 0]
        return total

    def __str__(self) -> str:
        parts = [
            (times, str(pool) if abs(times) == 1 else f"{pool} * {abs(times)}") for times, pool in self.terms
        ]
        if self.bonus or not parts:
            parts.append((self.bonus, str(abs(self.bonus))))
        text = "".join(f" {'-' if sign < 0 else '+'} {part}" for sign, part in parts)
        return f"-{text[3:]}" if parts[0][0] < 0 else text[3:]


@lru_cache(maxsize=256)
def faces_of(die: str) -> Sequence[int]:
    return _SPECIAL_FACES.get(die) or range(1, int(die) + 1)


@lru_cache(maxsize=1024)
def copies(count: int, dice: Dice) -> Dice:
    """`dice` rolled `count` separate times and added up."""
    _check_count(count)
    return sum([dice] * count, Dice())


@lru_cache(maxsize=4096)
def parse(notation: str, *values: int) -> Dice:
    """Read lower-case notation such as `4d6kh3`. Each `#` in it takes the next of `values`."""
    pending = iter(values)

    def number(digits: str) -> int:
        return int(next(pending) if digits == "#" else digits)

    head = _HEAD.match(notation)
    if not head:
        raise RuleError("bad-dice", f"`{notation}` does not say how many sides the die has", "write `2d6`")
    count = number(head[1] or "1")
    _check_count(count)
    die = {"%": "100", "f": "F"}.get(head[2]) or str(number(head[2]))
    if die == "66" and head[2] != "66":
        die = "066"  # 66 sides that were worked out are 66 sides, not two d6 read as tens and ones
    if die != "F" and not 1 <= int(die) <= MAX_SIDES:
        raise RuleError("bad-dice", f"A die cannot have {die} sides", f"a die has 1 to {MAX_SIDES:,} sides")
    pool, at = Pool(count, die), head.end()
    while at < len(notation):
        suffix = _SUFFIX.match(notation, at)
        if not suffix:
            raise _unknown_suffix(notation, at)
        pool, at = _with_suffix(pool, suffix[1] or "!", number(suffix[2] or "0")), suffix.end()
    standing = [face for face in pool.faces if face not in pool.reroll] if pool.reroll else pool.faces
    if not standing:
        raise RuleError("bad-dice", "Every face of this die is rerolled, for ever", "leave one face out")
    if pool.explodes != "never" and standing[0] == pool.faces[-1]:
        raise RuleError("bad-dice", "This die always explodes, so its roll never ends", "leave out the `!`")
    return Dice(((1, pool),) if pool.count else ())


def check_spelling(notation: str) -> None:
    """Refuse an unknown suffix even when the numbers are not known yet."""
    head = _HEAD.match(notation)
    at = head.end() if head else len(notation)
    while suffix := _SUFFIX.match(notation, at):
        at = suffix.end()
    if at < len(notation):
        raise _unknown_suffix(notation.replace("#", "n"), at)


def _with_suffix(pool: Pool, suffix: str, number: int) -> Pool:
    if suffix == "!":
        if pool.explodes != "never":
            raise RuleError("bad-dice", "These dice explode twice", "write one `!`")
        return evolve(pool, explodes="before keeping" if pool.keep is None else "after keeping")
    if suffix in ("ro", "rr"):
        if pool.keep is not None or pool.explodes != "never":
            raise RuleError("bad-dice", "Rerolls come before the rest", "write the reroll first: `4d6ro1kh3`")
        if number not in pool.faces:
            raise RuleError("bad-dice", f"A d{pool.die} has no {number} to reroll", "name one of its faces")
        if suffix == "ro":
            return evolve(pool, reroll_once=tuple(sorted({*pool.reroll_once, number})))
        return evolve(pool, reroll=tuple(sorted({*pool.reroll, number})))
    if pool.keep is not None:
        raise RuleError("bad-dice", "These dice keep or drop twice", "use one of `kh`, `kl`, `dh` and `dl`")
    if number < 0:
        raise RuleError("bad-dice", f"Cannot keep or drop {number} dice", "use `max(0, …)`")
    number = min(number, pool.count)
    keep = number if suffix[0] == "k" else pool.count - number
    return evolve(pool, keep=keep, keeps_highest=suffix in ("kh", "dl"))


def _unknown_suffix(notation: str, at: int) -> RuleError:
    """Dice tools disagree on the short spellings, so each is refused with its possible meanings."""
    start, rest = notation[:at], notation[at:]
    help = _SUFFIXES
    if short := re.fullmatch(r"(k|d|r|kh|kl|dh|dl)([0-9]*)", rest):
        n = short[2] or "1"
        help = {
            "k": f"write `{start}kh{n}` to keep the highest, or `{start}kl{n}` to keep the lowest",
            "d": f"write `{start}dl{n}` to drop the lowest, or `{start}dh{n}` to drop the highest",
            "r": f"write `{start}ro{n}` to reroll a {n} once, or `{start}rr{n}` to reroll it every time",
        }.get(short[1], f"say how many: `{start}{short[1]}1`")
    return RuleError("bad-dice", f"`{rest}` has no one clear meaning after `{start}`", help)


def _check_count(count: int) -> None:
    if count < 0:
        raise RuleError("bad-dice", f"Cannot roll {count} dice", "use `max(0, …)` for the number of dice")
    if count > MAX_DICE:
        raise past_limit(f"{count:,} dice are too many", f"{MAX_DICE:,} dice in one roll")
