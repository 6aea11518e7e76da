"""Samples in the middle of an action.

The table is sampled as any other is. But the rules may hold a hidden card in a variable, or have made another seat's
options from its hand. So the sampled cards are traced back to where they lay before the action, and the action is run
again from there. Only if that gives another table does the sample keep the real start, and swap the cards at the
question.
"""

from __future__ import annotations

import collections
import contextlib
import functools
from typing import TYPE_CHECKING, Any

from simcli.adapters.python_game.asking.asker import DivergedError, Step
from simcli.adapters.python_game.asking.pending import Call, Pending, stopped
from simcli.adapters.python_game.asking.question import Picks, Question
from simcli.adapters.python_game.determinization import face_of
from simcli.adapters.python_game.table_contents import contents, held, pieces, put, unknown
from simcli.adapters.python_game.tables import copy_state
from simcli.authoring.tracking.copying import Memo, copied
from simcli.authoring.tracking.moves import is_hand
from simcli.engine.rng import Rng

if TYPE_CHECKING:
    from simcli.adapters.python_game.state import PlainState


def take_up(real: PlainState, sample: PlainState, seat: int) -> None:
    """Gives a sample, whose table has been dealt anew, the action that is under way in the real state."""
    pending, wanted, chance = real.pending, sample.user_state, sample.rng.copy()
    assert pending is not None
    dealt, rng = pieces(wanted), Rng(chance.copy().seed())
    last, traced = Step(pending.questions, [], -1, dealt), _traced_back(pending.call, real.user_state, wanted, seat)
    script = [*(Step(each.questions, each.picks, each.chance, None) for each in pending.script), last]
    has_secrets = any(_is_hidden(each, seat) for step in pending.script for each in step.questions)
    found, shows_unseen = None, False
    for guessing in [rng] * has_secrets + [None]:
        with contextlib.suppress(Exception):  # the rules need not cope with a deal that play never reaches
            table, asker = traced.run_again(sample.rng, script, functools.partial(_translated, seat, guessing))
            if _are_equal(table, wanted):
                shows_unseen = _options(asker.open, seat) != _options(pending.questions, seat)
                found = None if shows_unseen else (traced, table, asker)
                break
    if found is None:
        script = [*pending.script, Step(pending.questions, [], -1, dealt)]
        found = (pending.call, *pending.call.run_again(sample.rng, script, _unchanged))
        for new, old in zip(found[2].open, pending.questions, strict=True):
            if old.is_from_hand and old.seat != seat:
                _offer_sampled_hand(new, dealt)
    own = stopped(found[0], found[2], found[1])
    own.dealt, own.is_sample, own.shows_unseen, own.gifts = dealt, True, shows_unseen, pending.gifts
    _keep_own_picks(pending, own, seat)
    sample.user_state, sample.pending, sample.rng.state = found[1], own, chance.state
    sample.seat = own.questions[own.left[0]].seat


def _is_hidden(asked: Question, seat: int) -> bool:
    return asked.seat != seat and (asked.is_secret or asked.is_from_hand)


def _options(questions: list[Question], seat: int) -> list[list[str]]:
    return [sorted(each.names_of(range(len(each.options)))) for each in questions if each.seat == seat]


def _translated(seat: int, guessing: Rng | None, new: Question, old: Question, picks: Picks) -> Picks:
    """The same answer by name. One that the seat was not told is drawn at random, if there is a generator for that."""
    if guessing is not None and _is_hidden(old, seat):
        count = guessing.randint(new.least, new.most) if old.is_secret else len(picks)
        found = guessing.sample(range(len(new.options)), count)
    else:
        found = _same_picks(new, old, picks)
    if not new.least <= len(found) <= new.most:
        raise DivergedError
    return tuple(found)


def _same_picks(new: Question, old: Question, picks: Picks) -> list[int]:
    offered, found = new.names_of(range(len(new.options))), list[int]()
    for name in old.names_of(picks):
        found.append(min(at for at, each in enumerate(offered) if each == name and at not in found))
    return found


def _unchanged(new: Question, old: Question, picks: Picks) -> Picks:
    return picks


def _offer_sampled_hand(asked: Question, dealt: list[Any]) -> None:
    """Another seat's options may still be those of its real hand."""
    hand = [card for pile in dealt if is_hand(pile) and pile.owner == asked.seat for card in pile]
    if hand and not all(each in hand for each in asked.options):
        asked.options[:] = [hand[at % len(hand)] for at in range(len(asked.options))]


def _keep_own_picks(real: Pending, sample: Pending, seat: int) -> None:
    """The other seats' picks are taken back, so that it makes no difference who was asked first."""
    for at, old in enumerate(real.questions):
        if old.seat == seat:
            sample.picks[at] = tuple(_same_picks(sample.questions[at], old, real.picks[at]))
            sample.left = [*[at] * (at in real.left), *(each for each in sample.left if each != at)]
    sample.left = sample.left or [real.left[0]]
    if sample.questions[sample.left[0]].seat != seat:
        sample.picks[sample.left[0]] = ()


def _are_equal(table: Any, other: Any) -> bool:
    with contextlib.suppress(TypeError, ValueError):  # secrets and arrays refuse to be compared
        if vars(table) == vars(other):
            return True
    return contents(table) == contents(other)


def _traced_back(call: Call, real: Any, sampled: Any, seat: int) -> Call:
    """The same action from a start at which each unknown card is the one that the sample has in its place."""
    memo = Memo()
    start = copy_state(call.start.user_state, call.start.rng.copy(), memo)
    start.rng.drawn = call.start.rng.drawn
    before, now, wanted = pieces(start), pieces(real), pieces(sampled)
    free = [_unknown_places(piece, seat) for piece in before]
    arrived = []
    for at, (piece, other) in enumerate(zip(now, wanted, strict=True)):
        own = free[at] if len(before) == len(now) else {}
        for place, new in zip(unknown(piece, seat), unknown(other, seat), strict=True):
            face, card = face_of(held(piece)[place]), held(other)[new]
            if places := [each for each in own.get(face, ()) if each == place or is_hand(piece)]:
                own[face].remove(places[0])
                put(before[at], places[0], copied(card, Memo()))
            else:
                arrived.append((face, card))
    for face, card in arrived:
        if (at := next((at for at, own in enumerate(free) if own.get(face)), -1)) >= 0:
            put(before[at], free[at][face].pop(), copied(card, Memo()))
    return Call(call.start.with_user_state(start), call.action, copied(call.argument, memo), call.around)


def _unknown_places(piece: Any, seat: int) -> dict[str, list[int]]:
    places = collections.defaultdict(list)
    for place in unknown(piece, seat):
        places[face_of(held(piece)[place])].append(place)
    return places
