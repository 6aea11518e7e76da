"""Which card an action names, and how a seat gets a card without paying for it."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from simcli.adapters.python_game import holdings
from simcli.adapters.python_game.sheet_cells import changed, in_type_of
from simcli.engine.about import ListedCard
from simcli.engine.game import EngineGame
from simcli.plans.interventions import Market, Waiver

Offers = dict[int, list[int]]  # by card: the actions that take it
_WORDS = re.compile(r"[^\s,()\[\]]+")


def listed_cards(game: EngineGame) -> list[ListedCard]:
    """Those that the game lists; or in a game without a sheet, those that it deals."""
    if game.about.cards is not None:
        return game.about.cards(game.rules)
    resources = getattr(game, "resources", None)
    return [ListedCard(name) for name in (resources.card_names if resources else ())]


def giveable(game: EngineGame) -> set[str]:
    """The cards that a user's game hands out through its `give`."""
    resources = getattr(game, "resources", None)
    return set(resources.card_names if resources else ()) & set(game.cards)


class CardActions:
    """The states that it is given are those of the engine, with all their secrets."""

    def __init__(self, game: Any, market: Market) -> None:
        self._game, self._market = game, market
        self.cards = listed_cards(game)
        self.places = {card.name: at for at, card in enumerate(self.cards)}
        self._by_words = {_words(card.name): at for at, card in enumerate(self.cards)}
        self._longest = max(map(len, self._by_words), default=0)
        self._by_identity = {id(game.sheet_cards.get(card.name)): at for at, card in enumerate(self.cards)}
        self._by_identity.pop(id(None), None)
        self._has_namesakes = any(label != str(card) for label, card in game.sheet_cards.items())
        self._named: dict[int, tuple[str, int] | None] = {}
        self._dearest: dict[str, float] = {}
        for resource, amount in (part for card in self.cards for part in card.price.items()):
            self._dearest[resource] = max(amount, self._dearest.get(resource, 0))

    def named(self, action: int, legal: Any = None) -> tuple[str, int] | None:
        """The words before the first card that an action names, and that card. `legal` is a user's `LegalActions`."""
        key = action >> self._game.detail_bits
        if self._has_namesakes and legal is not None and isinstance(held := legal.action(action), tuple | list | str):
            for part in [held] if isinstance(held, str) else held:
                if (card := self._by_identity.get(id(part))) is not None:
                    return _verb(_words(self._game.action_name(action).partition(str(part))[0])), card
        if key not in self._named:
            option = self._game.options[self._game.option_of(action)]
            self._named[key] = self._find(_words(option)) or self._find(_words(self._game.action_name(action)))
        return self._named[key]

    def _find(self, words: tuple[str, ...]) -> tuple[str, int] | None:
        for start in range(len(words)):
            for end in range(min(len(words), start + self._longest), start, -1):
                if (card := self._by_words.get(words[start:end])) is not None:
                    return _verb(words[:start]), card
        return None

    def offered(self, state: Any, actions: Iterable[int], legal: Any = None) -> Offers:
        offers: Offers = {}
        legal = legal or (state.legal_for(state.seat) if self._has_namesakes else None)
        for action in () if state.is_asked() else actions:
            if (found := self.named(action, legal)) is not None and found[0] in self._market.verbs:
                offers.setdefault(found[1], []).append(action)
        return offers

    def offered_if_free(self, state: Any) -> Offers:
        """What the seat to move could take, if it could pay any price."""
        actions, legal = self.actions_if_free(state)
        return self.offered(state, (each for each in actions if state.allows(state.seat, each)), legal)

    def actions_if_free(self, state: Any) -> tuple[list[int], Any]:
        """With a user's game, also its `LegalActions`."""
        if self._market.waiver is Waiver.NONE:
            return state.legal_actions(), None
        if self._market.waiver is Waiver.GIFT:
            rich = state.clone()
            self._refund(rich, self._dearest)
            return rich.legal_actions(), None
        with self._rich(state) if self._market.waiver is Waiver.PURSE else self.priced_at(0, range(len(self.cards))):
            legal = state.offered_anew()
        return [entry.number for entry in legal.entries], legal

    def make_free(self, view: Any, card: int) -> list[int]:
        """Sees to it that the card costs nothing if the next action takes it, and returns the actions that would."""
        state, listed, waiver = view._state, self.cards[card], self._market.waiver
        if waiver is Waiver.ZERO:
            with self.priced_at(0, [card]):
                state.set_legal(state.seat, state.offered_anew())
            if actions := self.offered(state, state.legal_actions()).get(card, []):
                state.around_change = functools.partial(self._also, state.around_change, [card])
            else:
                state.set_legal(state.seat, None)
            return actions
        if waiver is not Waiver.NONE:
            charged = self._game.about.charged
            self._refund(state, charged(view, listed.name) if charged else listed.price)
        return self.offered(state, state.legal_actions()).get(card, [])

    def level_sealed_step(self, state: Any, candidates: list[int]) -> None:
        """A price of 0 holds for all who take that card in the same sealed step. So that this favours no outcome of a
        test, it then holds for all its candidates, whichever is drawn.
        """
        if self._market.waiver is Waiver.ZERO and state.waiting:
            state.around_change = functools.partial(self._also, state.around_change, candidates)

    @contextlib.contextmanager
    def _also(self, earlier: Any, cards: list[int]) -> Iterator[None]:
        """Several sealed choices are carried out at once."""
        with (earlier or contextlib.nullcontext)(), self.priced_at(0, cards):
            yield

    @contextlib.contextmanager
    def _rich(self, state: Any) -> Iterator[None]:
        """For a moment, the seat to move can pay any price."""
        places = [(*self._purse(state, column), due) for column, due in self._dearest.items() if due]
        before = [holder[place] for holder, place, _ in places]
        try:
            for holder, place, due in places:
                holder[place] += due
            yield
        finally:
            for (holder, place, _), value in zip(places, before, strict=True):
                holder[place] = value

    def _purse(self, state: Any, column: str) -> tuple[Any, Any]:
        fields, purse = vars(state.user_state), self._market.purses[column]
        return (fields[purse], state.seat) if isinstance(fields[purse], list) else (fields, purse)

    def _refund(self, state: Any, price: Mapping[str, float]) -> None:
        for resource, amount in price.items():
            if self._market.waiver is Waiver.GIFT:
                state.receive(state.seat, self._game.cards.index(resource), int(amount))
            elif amount:
                holder, place = self._purse(state, resource)
                holder[place] += amount
                state.set_legal(state.seat, None)

    def priced_at(self, amount: int, cards: Iterable[int]) -> contextlib.AbstractContextManager[None]:
        """Changes the prices of these cards of a user's game, for a moment."""
        own, listed = self._game.sheet_cards, [self.cards[card] for card in cards]
        cells = {
            (card.name, key): in_type_of(vars(own[card.name])[key], amount) for card in listed for key in card.price
        }
        return changed(self._game.user_game, cells)

    def hand(self, view: Any) -> list[int]:
        """The cards that a seat holds."""
        about = self._game.about
        if about.is_python and self.cards:
            held = holdings.hand(view._state.user_state, view.seat, self.places)
        else:
            held = about.hand(view) if about.hand else []
        return [self.places[name] for name in held]


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORDS.findall(text.casefold()))


def _verb(words: Iterable[str]) -> str:
    return " ".join(word for word in words if not word.lstrip("#-").isdigit())
