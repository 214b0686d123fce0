"""Which options a tag has, once `extend`, `replace` and `remove` have had their say."""

from attrs import Factory, define

from ..grammar import syntax as s
from .context import Context, once
from .diagnostics import one_of
from .packs import Unit
from .symbols import Symbol, conflict


@define
class Options:
    lines: list[tuple[Unit, s.Option]] = Factory(list)
    by_name: dict[str, s.Option] = Factory(dict)  # upgrades too


@once
def options_of(context: Context, tag: Symbol) -> Options:
    lines: list[tuple[Unit, s.Option]] = []
    changed: dict[str, tuple[Unit, s.Node]] = {}
    for pack, line in tag.lines():
        if isinstance(line, s.Option):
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
    options = Options(lines)
    for option in (one for _, line in lines for one in _with_upgrades(line)):
        if first := options.by_name.get(option.name.key):
            help = "rename one; to swap an option of another pack's tag, put `replace` before it"
            context.report.twice(f"the option `{option.name.text}`", option.span, first.span, help)
        options.by_name[option.name.key] = option
    return options


def _change(
    context: Context,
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
            "unknown-name", message, name.span, one_of(name.key, (one.name.key for _, one in lines))
        )


def upgrades_of(option: s.Option) -> list[s.Option]:
    return [line for line in option.block.lines if isinstance(line, s.Option)]


def _with_upgrades(option: s.Option) -> list[s.Option]:
    return [option, *(one for upgrade in upgrades_of(option) for one in _with_upgrades(upgrade))]
