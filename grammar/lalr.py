"""Drive Lark's LALR parser a token at a time, and ask it what could come next.

Lark's public `accepts` copies the parser and runs the tree builder for each terminal, which is too slow to
ask of every word. So this module, and no other, reads Lark's private tables.
"""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Transformer
from lark.parsers.lalr_analysis import Shift

Stack = list[int]


class Parse(NamedTuple):
    """A parse under way. `feed` takes a token and whether it ends the input, and then gives the tree."""

    stack: Stack  # follows as tokens are fed
    feed: Callable[[Any, bool], Any]


class Automaton:
    def __init__(
        self, grammar: str, starts: list[str], builder: Transformer | None, cache: Path | None
    ) -> None:
        self._lark = Lark(
            grammar,
            parser="lalr",
            lexer="basic",
            start=starts,
            transformer=builder,
            cache=bool(cache) and str(cache),
        )
        self._table = self._state(starts[0]).parse_conf.states
        # The name of the terminal for each keyword and symbol.
        self.literals = {terminal.pattern.value: terminal.name for terminal in self._lark.terminals}

    def _state(self, start: str) -> Any:
        return self._lark.parse_interactive("", start=start).parser_state

    def begin(self, start: str) -> Parse:
        state = self._state(start)
        return Parse(state.state_stack, state.feed_token)

    def candidates(self, stack: Stack) -> Collection[str]:
        """Quick, but it may hold terminals that `after` refuses, as LALR merges lookaheads."""
        return self._table[stack[-1]]

    def after(self, stack: Stack, terminal: str) -> Stack | None:
        """The stack once `terminal` is shifted, or None if it cannot come next. Nothing is built."""
        while step := self._table[stack[-1]].get(terminal):
            action, target = step
            if action is Shift:
                return [*stack, target]
            stack = stack[: len(stack) - len(target.expansion)]
            stack.append(self._table[stack[-1]][target.origin.name][1])
        return None

    def expected(self, stack: Stack) -> set[str]:
        """The terminals that can come next, apart from the end of the input."""
        return {name for name in self.candidates(stack) if name.isupper() and self.after(stack, name)}
