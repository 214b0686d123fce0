"""The answers of a declared decision: its own, and those that its listeners add, replace and remove."""

from math import inf
from typing import Any, NamedTuple, cast

from ..model import DeclaredDecision, Offer
from .answers import answer_key, name_of
from .channels import Listener
from .requests import Answer
from .things import Held, Thing
from .world import World

# The answers in order, and the listener behind each. An answer of the decision's own has none.
OnOffer = tuple[tuple[Any, ...], tuple[Listener | None, ...]]


class _Candidate(NamedTuple):
    answer: Any
    name: str  # for `burning(fire)`, plain `burning`
    priority: int
    offer: Offer
    listener: Listener


def with_offers(world: World, key: str, own: tuple[Any, ...], *values: Any) -> OnOffer | None:
    """None if no one has a say, so that the decision's `own` answers stand."""
    listeners = cast(
        list[tuple[Offer, Thing | None, Held | None]], world.registry.channels[key].listeners(world, values)
    )
    if not listeners:
        return None
    removed: set[str] = set()
    replaced: dict[str, tuple[Any, ...]] = {}  # each name, with the rank of the last pack to replace it
    candidates: list[_Candidate] = []
    for listener in listeners:
        offer, holder, held = listener
        if offer.mode == "replace" and offer.name:
            name = answer_key(offer.name)
            replaced[name] = max(replaced.get(name, ()), offer.pack_rank)
        if offer.guard and not world.work_out(offer.guard, holder, held, *values):
            continue
        trait = held.trait if held and offer.name is None else None
        name = answer_key(trait.template.blueprint.name if trait else offer.name)
        if offer.mode == "remove":
            removed.add(name)
            continue
        priority = int(world.work_out(offer.priority, holder, held, *values)) if offer.priority else 0
        answer = trait or Answer(offer.name or "", offer.description)
        candidates.append(_Candidate(answer, name, priority, offer, listener))
    if not (candidates or removed or replaced):
        return None
    standing = [found for found in candidates if found.name not in removed and _stands(found, replaced)]
    gone = {*removed, *replaced, *(found.name for found in standing)}
    decision = cast(DeclaredDecision, world.registry.program.declarations[key])
    return _in_order(decision, own, gone, standing)


def taken(world: World, on_offer: OnOffer, answer: Any) -> tuple[Listener, ...]:
    """A queue of the offer whose block is to run. It is empty for an answer of the decision's own."""
    answers, listeners = on_offer
    listener = listeners[answers.index(answer)] if answer is not None else None
    return (listener,) if listener else ()


def _stands(found: _Candidate, replaced: dict[str, tuple[Any, ...]]) -> bool:
    """A replacement puts out what its own pack and the earlier ones offer under that name."""
    rank, offer = replaced.get(found.name), found.offer
    return rank is None or offer.pack_rank > rank or (offer.pack_rank == rank and offer.mode == "replace")


def _in_order(
    decision: DeclaredDecision, own: tuple[Any, ...], gone: set[str], candidates: list[_Candidate]
) -> OnOffer:
    winners: dict[str, _Candidate] = {}
    for found in candidates:
        rival = winners.setdefault(label := answer_key(name_of(found.answer)), found)
        if (found.priority, found.offer.pack_rank) > (rival.priority, rival.offer.pack_rank):
            winners[label] = found
    names = [answer_key(name_of(answer)) for answer in own]
    priorities = {found.name: found.priority for found in winners.values()}

    def place(name: str, offer: Offer | None, priority: int) -> tuple[Any, ...]:
        """A path from one of the decision's own answers, with a step for each `before` or `after`."""
        if not offer or not offer.neighbor:
            if (at := _own_place(decision, names, name)) is not None:
                return (at,)
            offer = decision.added.get(name, offer)
        if offer and offer.neighbor:
            start = place(offer.neighbor, None, priorities.get(offer.neighbor, 0))
        else:
            start = (-1 if priority > 0 else inf,)
        return *start, -1 if offer and offer.is_before else 1, -priority, offer.rank if offer else (), name

    # The last 0 puts an answer between those that go before it and those that go after.
    rows: list[tuple[Any, Any, Listener | None]] = [
        ((at if decision.is_pick else decision.own[name], 0), answer, None)
        for at, (name, answer) in enumerate(zip(names, own, strict=True))
        if name not in gone
    ]
    rows += [
        ((*place(found.name, found.offer, found.priority), 0), found.answer, found.listener)
        for found in winners.values()
    ]
    rows.sort(key=lambda row: row[0])
    return tuple([row[1] for row in rows]), tuple([row[2] for row in rows])


def _own_place(decision: DeclaredDecision, listed: list[str], name: str) -> float | None:
    """An item that is missing from the list stands before the first that is written after it."""
    if not decision.is_pick:
        return decision.own.get(name)
    if name in listed:
        return listed.index(name)
    if (rank := decision.own.get(name)) is None:
        return None
    return next((at - 0.5 for at, other in enumerate(listed) if decision.own.get(other, -1) > rank), inf)
