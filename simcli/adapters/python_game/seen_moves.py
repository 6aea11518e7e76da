"""How much a seat is told of another seat's move. That is found by trying other moves, in this deal and in others.

Two moves look alike to a seat if it sees the same after either. It is told the words that all such moves share, as
it could work those out. It is told the rest too if the choice among them has nothing to do with a secret.
"""

from __future__ import annotations

import collections
import contextlib
import io
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from simcli.adapters.python_game.action_table import name_of
from simcli.adapters.python_game.asking.question import STOP, YES_OR_NO
from simcli.adapters.python_game.determinization import back_of
from simcli.adapters.python_game.narration import shown
from simcli.adapters.python_game.table_contents import (
    contents,
    covered,
    held,
    pieces,
    plain_parts,
    put,
    things,
    unknown,
)
from simcli.authoring.game import Game
from simcli.authoring.pieces import Pile, Secret
from simcli.authoring.tracking.scan import identity
from simcli.engine.rng import Rng
from simcli.inputs import names
from simcli.supervision import watchdog

UNTOLD = "..."
DEALS = 20  # other deals for each pile, row or secret of which the mover knows more than the seat
MOST_DEALS = 200  # the same, before a move is told that names a card which stays hidden
TRIES = 2  # a move that looks different in so many of them is tried in no more
MOST_COMPARED = 30  # in one deal, of the moves whose names start and end with equally many of the real move's words

Place = tuple[int, int]  # which of a table's `pieces`, and where in it


def told(seat: int, before: Any, action: int) -> str:
    """The name of a move, with dots for the words that `seat` must not hear. `before` is the engine's state."""
    name = public_name(before, action)
    if is_said_aloud(before.plain.user_game, name):
        return name
    if before.pending is not None:
        asked = before.pending.questions[before.pending.left[0]]
        is_pick = asked.pick_of(action, before.pending.picks[before.pending.left[0]]) != STOP
        is_hidden = asked.is_secret or (asked.is_from_hand and is_pick) or before.pending.questions[1:]
        return name if not is_hidden else UNTOLD if asked.form == YES_OR_NO else f"{asked.verb} {UNTOLD}"
    with contextlib.redirect_stdout(io.StringIO()):
        words, others = _words(before, action), _Comparison(seat, before, action).rivals()
    if not others:
        return name
    start = min(_shared(words, other)[0] for other in others)
    end = min(_shared(words[start:], other[start:])[1] for other in others)
    return " ".join([*words[:start], UNTOLD, *words[len(words) - end :]])


def is_said_aloud(user_game: Game, name: str) -> bool:
    given: Any = user_game.said_aloud
    starts = [given] if isinstance(given, str) else given
    if not isinstance(starts, list | tuple | set | frozenset):
        return False  # a class may also use that name for something of its own
    return any(isinstance(each, str) and f"{names.fold(name)}_".startswith(f"{names.fold(each)}_") for each in starts)


def public_name(state: Any, action: int) -> str:
    """Without its number, which would tell that another action of this name was on offer."""
    return re.sub(r" \(\d+\)$", "", state.game.action_name(action))


def _words(state: Any, action: int) -> list[str]:
    """The parts of a move that is on offer. In a tuple, a card is one part, however many words its name has."""
    move = state.legal_for(state.seat).action(action)
    return [name_of(part) for part in move] if type(move) in (tuple, list) else name_of(move).split()


def _shared(one: list[str], other: list[str]) -> tuple[int, int]:
    """How many words two names have in common at the start, and at the end."""
    start, end = (len(os.path.commonprefix([one[::step], other[::step]])) for step in (1, -1))  # noqa: RUF071
    return start, end


@dataclass(frozen=True)
class _Result:
    """What came of a move, for one seat."""

    seen: list[Any]
    whole: list[Any]  # the secrets too
    secrets: list[str]  # the values that it does not see
    uncovered: collections.Counter[str]  # the cards that left the places which it does not see
    covers_more: bool  # whether other cards arrived there

    def looks_like(self, other: _Result) -> bool:
        """A card that leaves the piles is seen by all, unless something new and hidden may stand for it."""
        may_be_hidden = self.covers_more or other.covers_more or self.secrets != other.secrets
        return self.seen == other.seen and (may_be_hidden or self.uncovered == other.uncovered)


class _Comparison:
    def __init__(self, seat: int, before: Any, action: int) -> None:
        self._seat, self._before, self._action = seat, before, action
        self._pieces, self._rng = pieces(before.user_state), Rng(0)
        self._alike: dict[int, Any] = {action: before}  # each with a deal in which it looks like the real move
        self._menus: list[set[int]] = []  # of the deals in which some move does
        self._leaves_a_secret = False  # whether two such moves of one deal differ in what the seat does not see
        self._instead: list[list[list[str]]] = []  # for each deal that lacks the real move, those that are new in it
        self._after = _copy(before)
        self._after.step(action)

    def rivals(self) -> list[list[str]]:
        """The names, in words, of the moves from which the seat must not be able to tell the real one."""
        before, words = self._before, _words(self._before, self._action)
        if not any(covered(piece, self._seat) for piece in [*self._pieces, *pieces(self._after.user_state)]):
            return []
        self._real, self._plain = self._result(before, self._action), plain_parts(self._after.user_state)
        self._offered = set(before.legal_actions())
        self._compare(before, collections.Counter())
        self._compare_deals(DEALS)
        if self._instead and len(self._alike) == 1 and not self._lost():  # it needs a card that the mover keeps
            self._compare_deals(MOST_DEALS)
        others = [_words(deal, each) for each, deal in self._alike.items() if each != self._action]
        if self._instead and self._hides_a_card():
            # No other card need look the same: a total may change with it, or few hands may allow such a move.
            for new in filter(None, self._instead):
                nearest = max(new, key=lambda it: sum(_shared(words, it)))
                others += [nearest] * (nearest[:1] == words[:1])
            return others or [words[:1]] * (len(words) > 1)
        if not others or self._leaves_a_secret:
            return others
        if all(menu >= self._alike.keys() for menu in self._menus):
            return others if self._tests_what_nobody_sees() else []
        return [] if self._asks_the_seat() else others

    def _compare_deals(self, count: int) -> None:
        for at in range(len(self._pieces)):
            tries = collections.Counter[int]()
            for deal in self._other_deals(at, count):
                self._compare(deal, tries)

    def _compare(self, deal: Any, tries: collections.Counter[int]) -> None:
        """Notes the moves of one deal that look like the real move."""
        try:
            menu = deal.legal_actions()
        except Exception:  # the rules need not cope with a deal that play never reaches
            return
        if self._action not in menu:
            self._instead.append([_words(deal, each) for each in menu if each not in self._offered])
        worth_trying = [each for each in menu if each in self._alike or tries[each] < TRIES]
        if self._alike.keys() == {self._action} == set(worth_trying):
            return
        wholes = []
        for move in self._varied(deal, sorted(worth_trying, key=lambda each: (each not in self._alike, tries[each]))):
            tries[move] += 1
            if self._may_look_alike(deal, move):
                result = self._result(deal, move)
                if result and self._real and result.looks_like(self._real):
                    self._alike.setdefault(move, deal)
                    wholes.append(result.whole)
        self._menus += [set(menu)] * bool(wholes)
        self._leaves_a_secret |= any(whole != wholes[0] for whole in wholes)

    def _may_look_alike(self, deal: Any, move: int) -> bool:
        """A quick test, which rules out most moves."""
        state = _copy(deal)
        with contextlib.suppress(Exception):
            return _stepped(state, move) and self._plain.items() <= vars(state.user_state).items()
        return False

    def _varied(self, deal: Any, moves: Sequence[int]) -> list[int]:
        """Out of hundreds of moves, some that differ from the real one in each part of its name."""
        words, groups = _words(self._before, self._action), collections.defaultdict(list)
        for move in moves:
            groups[_shared(words, _words(deal, move))].append(move)
        return [move for group in groups.values() for move in group[:MOST_COMPARED]]

    def _result(self, deal: Any, move: int) -> _Result | None:
        """None if the rules fail. That is left for a real game to report."""
        state = _copy(deal)
        were = self._covered_cards(pieces(state.user_state))
        if not _stepped(state, move):
            return None
        later = pieces(state.user_state)
        are = self._covered_cards(later)
        old, new = (collections.Counter(map(identity, cards)) for cards in (were, are))
        by_identity = {identity(card): card for card in were}
        return _Result(
            contents(state.view(self._seat)._table()),
            contents(state.user_state),
            [shown(piece) for piece in later if isinstance(piece, Secret) and covered(piece, self._seat)],
            collections.Counter(shown(by_identity[key]) for key in (old - new).elements()),
            bool(new - old),
        )

    def _covered_cards(self, among: list[Any]) -> list[Any]:
        return [each[at] for each in among if not isinstance(each, Secret) for at in covered(each, self._seat)]

    def _other_deals(self, at: int, count: int) -> Iterator[Any]:
        """Each differs from the real deal in one card or value of a piece, which the mover knows and the seat does not.

        A whole new deal would seldom do: the move may turn up other cards, and those have to stay as they are.
        """
        piece = self._pieces[at]
        hidden_from_mover = unknown(piece, self._before.seat)
        private = [place for place in unknown(piece, self._seat) if place not in hidden_from_mover]
        partners = [(i, place) for i, each in enumerate(self._pieces) for place in unknown(each, self._seat)]
        in_turn = itertools.zip_longest(*(self._changed((at, place), partners) for place in private))
        return itertools.islice(filter(None, itertools.chain(*in_turn)), max(count, len(private)))

    def _changed(self, place: Place, partners: list[Place]) -> Iterator[Any]:
        """Deals with another value in a place, or with its card swapped for one of the same back."""
        piece, card = self._pieces[place[0]], self._card(place)
        if isinstance(piece, Secret):
            values = [each for each in piece.options if shown(each) != shown(card)]
            self._rng.shuffle(values)
            yield from (self._with_value(place[0], value) for value in values)
            return
        kinds, back = collections.defaultdict(list), self._back(place)
        mixed = [each for each in partners if not isinstance(self._pieces[each[0]], Secret)]
        self._rng.shuffle(mixed)
        for other in mixed:
            if self._back(other) == back:
                kinds[shown(self._card(other))].append(other)
        kinds.pop(shown(card), None)
        for nth in (0, 1):  # a second copy, in case the first is one that the move turns up
            yield from (self._swapped(place, copies[nth]) for copies in kinds.values() if copies[nth:])

    def _card(self, place: Place) -> Any:
        return held(self._pieces[place[0]])[place[1]]

    def _back(self, place: Place) -> object:
        return back_of(self._before.user_state, self._pieces[place[0]], self._card(place))

    def _with_value(self, at: int, value: Any) -> Any:
        deal = _copy(self._before)
        pieces(deal.user_state)[at].held = value
        return deal

    def _swapped(self, one: Place, other: Place) -> Any:
        deal = _copy(self._before)
        own = pieces(deal.user_state)
        first, second = own[one[0]][one[1]], own[other[0]][other[1]]
        put(own[one[0]], one[1], second)
        put(own[other[0]], other[1], first)
        return deal

    def _lost(self) -> collections.Counter[str]:
        """The cards that left those of the mover's piles which the seat does not see."""
        lost = collections.Counter[str]()
        for old, new in zip(self._pieces, pieces(self._after.user_state), strict=False):
            if isinstance(old, Pile) and old.owner == self._before.seat and covered(old, self._seat):
                lost += collections.Counter(map(shown, old)) - collections.Counter(map(shown, held(new)))
        return lost

    def _hides_a_card(self) -> bool:
        """Whether the mover parted with cards, and surely none of them came into view."""
        lost = self._lost()
        if not lost or not self._real or self._real.covers_more or lost & self._real.uncovered:
            return False
        tables = (state.view(self._seat)._table() for state in (self._before, self._after))
        were, are = (collections.Counter(map(shown, things(table))) for table in tables)
        return not lost & (are - were)

    def _tests_what_nobody_sees(self) -> bool:
        """Whether the move is one of several guesses at something that no seat could answer for, such as a lock."""
        seats = range(self._before.game.seats)
        places = [
            (at, place)
            for at, piece in enumerate(self._pieces)
            for place in sorted(set.intersection(*(set(unknown(piece, seat)) for seat in seats)))
        ]
        unlike = self._varied(self._before, [each for each in self._before.legal_actions() if each not in self._alike])
        tops = dict(places).items() if unlike else ()
        for deal in itertools.chain(*(itertools.islice(self._changed(top, places), TRIES) for top in tops)):
            real = self._result(deal, self._action)
            if real and any((result := self._result(deal, move)) and result.looks_like(real) for move in unlike):
                return True
        return False

    def _asks_the_seat(self) -> bool:
        """Whether the move picks out cards that the seat would have to give up. It could not answer without hearing."""
        taken = self._taken(self._action)
        return bool(taken) and any((other := self._taken(move)) - taken and taken - other for move in self._alike)

    def _taken(self, move: int) -> set[str]:
        """The cards that a move would take from the seat, if it held one of every kind."""
        state = _copy(self._alike[move])
        piles = [piece for piece in pieces(state.user_state) if isinstance(piece, Pile)]
        kinds = {shown(card): card for pile in piles for card in pile}
        for pile in piles:
            if pile.owner == self._seat:
                list.extend(pile, [kinds[name] for name in sorted(kinds)])
        were = self._own_cards(state)
        return set(were - self._own_cards(state)) if _stepped(state, move) else set()

    def _own_cards(self, state: Any) -> collections.Counter[str]:
        own = [piece for piece in pieces(state.user_state) if isinstance(piece, Pile) and piece.owner == self._seat]
        return collections.Counter(shown(card) for pile in own for card in pile)


def _copy(state: Any) -> Any:
    """One that asks the rules anew what is on offer."""
    return state.with_user_state(state.clone().user_state)


def _stepped(state: Any, move: int) -> bool:
    watchdog.step()
    try:
        state.step(move)
    except Exception:
        return False
    return True
