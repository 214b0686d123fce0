"""A compiled program as plain data, with no help from the catalogue. Equal data plays the same."""

import attrs
from rulebrew.runtime import model
from rulebrew.runtime.machine.requests import Answer
from rulebrew.runtime.model import code

# What only a reader sees, and what `fingerprint` puts in order itself.
UNPLAYED = {"place", "description", "title", "rank", "clauses", "fields", "lasts", "name"}


def fingerprint(program):
    """Procedures that the compiler numbered stand in the place of their numbers."""
    known = {}

    def data(value):
        if isinstance(value, str):
            return procedure(value) if value in program.procedures and value not in named else value
        if isinstance(value, Answer):
            return value.name.casefold()
        if isinstance(value, tuple):
            return tuple(map(data, value))
        if isinstance(value, dict):
            return data(tuple(sorted(value.items())))
        if not attrs.has(type(value)):
            return repr(value)
        is_code = isinstance(value, code.Expr | model.FieldSpec)
        names = (field.name for field in attrs.fields(type(value)) if is_code or field.name not in UNPLAYED)
        return type(value).__name__, *(data(getattr(value, name)) for name in names)

    def procedure(key):
        if key not in known:
            known[key] = "itself"
            known[key] = hash(data(program.procedures[key]))
        return known[key]

    named = {*program.declarations, *program.blueprints}
    found = {key: procedure(key) for key in program.declarations if key in program.procedures}
    clauses = [(clause, "") for clause in program.clauses]
    for key, blueprint in program.blueprints.items():
        found[key, "thing"] = data(blueprint), frozenset(map(data, blueprint.fields))
        clauses += [(clause, key) for clause in blueprint.clauses]
    for clause, owner in sorted(clauses, key=lambda pair: (pair[0].rank, pair[1])):
        found.setdefault((clause.channel, "turns"), []).append((owner, data(clause)))
    return found
