"""One declaration as JSON, and as text."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import asdict

from ..runtime import model
from ..runtime.game import Game
from ..runtime.wording import diamonds
from . import values
from .facts import fields_of


def as_json(game: Game, declaration: model.Declaration) -> dict[str, Any]:
    found: dict[str, Any] = {
        "name": declaration.name,
        "kind": declaration.word,
        "pack": declaration.pack,
        "description": declaration.description,
        "file": declaration.place.file,
        "line": declaration.place.line,
    }
    if isinstance(declaration, model.Blueprint):
        found["fields"] = _fields(game, declaration)
    match declaration:
        case model.Tag():
            found["options"] = list(map(_option, declaration.options))
        case model.Option():
            found |= _option(declaration)
        case model.Trait():
            found["lasts"] = declaration.lasts
        case model.Action():
            found["lines"] = list(map(asdict, declaration.lines))
        case model.ConditionTree():
            found["nodes"] = list(map(_node, declaration.roots))
        case model.Table():
            found["roll"] = declaration.dice and str(declaration.dice)
            found["columns"] = list(declaration.columns)
            found["rows"] = [
                {"keys": list(map(_key, row.keys)), "cells": list(row.cells)} for row in declaration.rows
            ]
        case model.Rule():
            found |= {"parameters": list(map(asdict, declaration.parameters)), "result": declaration.result}
        case model.Vocabulary():
            found["entries"] = list(declaration.entries)
    return found


def as_text(game: Game, declaration: model.Declaration) -> Iterator[str]:
    """As it is written and, where other lines bear on it, as it then stands."""
    place = declaration.place
    yield f"# {declaration.word} {declaration.name}, in {declaration.pack} ({place.file}:{place.line})"
    for text in declaration.source or (place.text.strip(),):
        yield from ("", text)
    summary: list[str] = []
    if isinstance(declaration, model.Tag) and len(declaration.source) > 1:
        summary = list(_option_lines(declaration.options, 1))
    elif isinstance(declaration, model.ConditionTree) and len(declaration.source) > 1:
        summary = list(_node_lines(declaration.roots, 1))
    elif isinstance(declaration, model.Table) and len(declaration.source) > 1:
        summary = [
            f"  {', '.join(map(str, map(_key, row.keys)))}: {', '.join(row.cells)}"
            for row in declaration.rows
        ]
    elif isinstance(declaration, model.Condition) and declaration.tree:
        path = " > ".join(_path(game, declaration))
        summary = [f"  in the tree {game.program.declarations[declaration.tree].name}: {path}"]
    elif type(declaration) is model.Blueprint:
        summary = [f"  {name}: {_shown(value)}" for name, value in _fields(game, declaration).items()]
    if summary:
        yield from ("", "# As it stands:", *summary)


def _fields(game: Game, blueprint: model.Blueprint) -> dict[str, Any]:
    return {
        name: {key.name: values.as_json(one) for key, one in value.items()}
        if isinstance(value, dict)
        else values.as_json(value)
        for name, value in fields_of(game, blueprint).items()
    }


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} = {_shown(one)}" for key, one in value.items())
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _option(option: model.Option) -> dict[str, Any]:
    return {
        "name": option.name,
        "cost": option.cost,
        "description": option.description,
        "repeatable": option.repeatable,
        "instead": option.replaces_parent,
        "upgrades": list(map(_option, option.upgrades)),
    }


def _option_lines(options: Sequence[model.Option], depth: int) -> Iterator[str]:
    for option in options:
        price = diamonds(option.cost) if 0 < option.cost <= 5 else f"cost {option.cost}"
        yield f"{'  ' * depth}{'+' * (depth > 1)}{price} {option.name}"
        yield from _option_lines(option.upgrades, depth + 1)


def _node(node: model.TreeNode) -> dict[str, Any]:
    return {"name": node.name, "nodes": list(map(_node, node.children))}


def _node_lines(nodes: Sequence[model.TreeNode], depth: int) -> Iterator[str]:
    for node in nodes:
        yield "  " * depth + node.name
        yield from _node_lines(node.children, depth + 1)


def _path(game: Game, condition: model.Blueprint) -> list[str]:
    parent = condition.parent if isinstance(condition, model.Trait) else None
    return [*(_path(game, game.program.blueprints[parent]) if parent else ()), condition.name]


def _key(key: model.Key) -> str | bool:
    return key if isinstance(key, bool) else key.rpartition(".")[2] if isinstance(key, str) else str(key)
