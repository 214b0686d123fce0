"""Which options a tag has, once `extend`, `replace` and `remove` have had their say."""

from attrs import Factory, define, evolve

from ...grammar import syntax as s
from ..diagnostics import one_of
from ..loading.packs import Unit
from ..memo import once
from .resolver import Resolver
from .symbols import Symbol, conflict


@define
class Options:
    lines: list[tuple[Unit, s.Option]] = Factory(list)
    hidden: list[tuple[s.Option, s.Option]] = Factory(list)  # each after the one that took its name
    by_name: dict[str, s.Option] = Factory(dict)  # upgrades too


@once
def options_of(context: Resolver, tag: Symbol) -> Options:
    lines: list[tuple[Unit, s.Option]] = []
    changed: dict[str, tuple[Unit, s.Node]] = {}
    hidden: list[tuple[s.Option, s.Option]] = []
    for pack, line in tag.lines():
        if isinstance(line, s.Option):
            if pack is not tag.home:
                hidden += _hide(lines, pack, line)
            lines.append((pack, line))
        elif isinstance(line, s.Replacement | s.Removal):
            new = line.line if isinstance(line, s.Replacement) else None
            name = (
                new.name
                if isinstance(new, s.Option)
                else line.target
                if isinstance(line, s.Removal)
                else None
            )
            assert isinstance(name, s.Name) and isinstance(new, s.Option | None)
            if (earlier := changed.get(name.key)) and earlier[0] not in pack.sees:
                deed = f"change the option `{name.text}`"
                conflict(context.report, deed, (pack, name.span), (earlier[0], earlier[1].span))
                continue
            changed[name.key] = pack, name
            _change(context, tag, lines, pack, name, new)
    options = Options(lines, hidden)
    for option in (option for _, line in lines for option in _with_upgrades(line)):
        if first := options.by_name.get(option.name.key):
            help = "rename one; to swap an option of another pack's tag, put `replace` before it"
            context.report.twice(f"the option `{option.name.text}`", option.span, first.span, help)
        options.by_name[option.name.key] = option
    return options


def _hide(lines: list[tuple[Unit, s.Option]], pack: Unit, new: s.Option) -> list[tuple[s.Option, s.Option]]:
    """A pack's own option hides a used pack's of that name, as its other names do."""
    own = {option.name.key: option for option in _with_upgrades(new)}
    theirs = (option for other, line in lines if other in pack.sees for option in _with_upgrades(line))
    hidden = [(own[option.name.key], option) for option in theirs if option.name.key in own]

    def kept(option: s.Option) -> s.Option:
        inner = (
            kept(inner) if isinstance(inner, s.Option) else inner
            for inner in option.block.lines
            if not (isinstance(inner, s.Option) and inner.name.key in own)
        )
        return evolve(option, block=evolve(option.block, lines=tuple(inner)))

    if hidden:
        lines[:] = [
            (other, kept(line) if other in pack.sees else line)
            for other, line in lines
            if not (other in pack.sees and line.name.key in own)
        ]
    return hidden


def _change(
    context: Resolver,
    tag: Symbol,
    lines: list[tuple[Unit, s.Option]],
    pack: Unit,
    name: s.Name,
    new: s.Option | None,
) -> None:
    for at, (_, option) in enumerate(lines):
        if option.name.key == name.key:
            lines[at : at + 1] = [(pack, new)] if new else []
            return
        if any(upgrade.name.key == name.key for upgrade in _with_upgrades(option)):
            message = f"`{name.text}` is an upgrade, and goes with its option"
            help = f"write `replace` and the whole of `{option.name.text}`, with all its upgrades"
            context.report.error("wrong-place", message, name.span, help)
            return
    if not pack.may_have_lost(name.key):
        message = f"`{tag.name.text}` has no option called `{name.text}`"
        context.report.error(
            "unknown-name", message, name.span, one_of(name.key, (option.name.key for _, option in lines))
        )


def upgrades_of(option: s.Option) -> list[s.Option]:
    return [line for line in option.block.lines if isinstance(line, s.Option)]


def _with_upgrades(option: s.Option) -> list[s.Option]:
    return [option, *(nested for upgrade in upgrades_of(option) for nested in _with_upgrades(upgrade))]
