"""One declaration as JSON, and as text."""

from collections.abc import Iterator
from typing import Any

from attrs import asdict

from ...compiler.compile import Compiled
from ...grammar.unparsing import price
from ...runtime import model
from ...runtime.machine.game import Game
from ..book import texts
from ..book.entries import entry_of
from ..prose.clauses import option_wording
from ..prose.words import plain
from . import json_values
from .facts import fields_of, key_text


def as_json(compiled: Compiled, declaration: model.Declaration) -> dict[str, Any]:
    assert compiled.game
    found: dict[str, Any] = {
        "name": declaration.name,
        "kind": declaration.word,
        "pack": declaration.pack,
        "description": declaration.description,
        "file": declaration.place.file,
        "line": declaration.place.line,
    }
    found["text"] = "\n".join(_wording(compiled, declaration))
    if isinstance(declaration, model.Blueprint):
        found["fields"] = _fields(compiled.game, declaration)
    match declaration:
        case model.Tag():
            found["options"] = list(map(_option, declaration.options))
        case model.Option():
            found |= _option(declaration)
        case model.Trait():
            found["lasts"] = declaration.lasts
        case model.Action():
            found["lines"] = [
                {"effect": one.effect, "enhancing": one.enhances, "repeating": one.repeats}
                for one in declaration.lines
            ]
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


def _wording(compiled: Compiled, declaration: model.Declaration) -> Iterator[str]:
    if isinstance(declaration, model.Option):
        wording = plain(option_wording(compiled.context, declaration))
        yield f"{declaration.name} {price(declaration.cost)}: {wording} {declaration.description}".rstrip()
    else:
        yield from texts.as_text(entry_of(compiled, declaration.key))


def as_text(compiled: Compiled, declaration: model.Declaration) -> Iterator[str]:
    """As the rulebook words it, and then as it is written."""
    place = declaration.place
    yield from _wording(compiled, declaration)
    yield from ("", f"# In {declaration.pack} ({place.file}:{place.line})")
    yield "\n\n".join(declaration.source or (place.text.strip(),))


def _fields(game: Game, blueprint: model.Blueprint) -> dict[str, Any]:
    return {
        name: {key.name: json_values.as_json(one) for key, one in value.items()}
        if isinstance(value, dict)
        else json_values.as_json(value)
        for name, value in fields_of(game, blueprint).items()
    }


def _option(option: model.Option) -> dict[str, Any]:
    return {
        "name": option.name,
        "cost": option.cost,
        "description": option.description,
        "repeatable": option.repeatable,
        "instead": option.replaces_parent,
        "upgrades": list(map(_option, option.upgrades)),
    }


def _node(node: model.TreeNode) -> dict[str, Any]:
    return {"name": node.name, "nodes": list(map(_node, node.children))}


def _key(key: model.Key) -> str | bool:
    return key if isinstance(key, bool) else key_text(key)
