# compiled by mypyc
"""One player's cards, and what they can pay for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.errors import InputError
from simcli.games.wildcard.cards import (
    ARCHER,
    CARDS,
    CATAPULT,
    FARM,
    FOOD,
    GOLD,
    KINDS,
    MAX_CARDS,
    MAX_RESOURCES,
    METAL,
    RESOURCE_KINDS,
    SOLDIER,
    WOOD,
)
from simcli.inputs import values
from simcli.inputs.fields import index_of

NOT_CHOSEN: Final = -1
CARD_NUMBERS: Final = {name: number for number, name in enumerate(CARDS)}


def card_number(card: Any) -> int:
    """A card's number, from its name or its number."""
    if isinstance(card, int) and 0 <= card < KINDS:
        return card
    name = str(card)
    return CARD_NUMBERS[name] if name in CARD_NUMBERS else index_of(name, CARDS, "card")


def max_count(card: i64) -> i64:
    return i64(MAX_RESOURCES) if card < RESOURCE_KINDS else i64(MAX_CARDS)


def checked_count(count: Any, most: int, what: str) -> int:
    """Returns a count that a house rule supplied, or raises InputError unless it is a whole number from 0 to `most`."""
    if isinstance(count, int) and 0 <= count <= most:
        return int(count)
    if isinstance(count, str):
        raise InputError(f"{what} must be a number, not {values.shown(count)}.")
    number = values.to_number(count, what)
    if number < 0:
        raise InputError(f"{what} cannot be {number}. Keep it from going below 0, as with max(0, ...).")
    if number > most:
        raise InputError(f"{what} has grown beyond {most:,}, which is the most that there can be.")
    if not isinstance(number, int):
        raise InputError(f"{what} must be a whole number, not {number:g}. Round it, as with int(...) or //.")
    return number


@final
class Price:
    """What a purchase costs, as in `Price({"wood": 2, "soldier": 1})`. It never changes."""

    def __init__(self, cost: Mapping[str, int]) -> None:
        counts = [0] * KINDS
        for name, count in cost.items():
            counts[card_number(name)] = count
        self.cost: Final = vec[i64](counts)  # The index is the card.
        # These cards have a cost above 0.
        self.kinds: Final = vec[i64]([card for card in range(KINDS) if counts[card]])
        # Parts are not resources.
        self.parts: Final = vec[i64]([card for card in self.kinds if card >= RESOURCE_KINDS])
        self.food: Final[i64] = counts[FOOD]
        self.wood: Final[i64] = counts[WOOD]
        self.metal: Final[i64] = counts[METAL]
        self.gold: Final[i64] = counts[GOLD]

    def as_dict(self) -> dict[str, int]:
        return {CARDS[card]: self.cost[card] for card in self.kinds}


@final
class Exchange:
    """One or more lots of one of Nature's offers."""

    def __init__(self, give: i64, give_count: i64, get: i64, get_count: i64, action: i64) -> None:
        self.give: Final = give
        self.give_count: Final = give_count
        self.get: Final = get
        self.get_count: Final = get_count
        self.action: Final = action

    def __str__(self) -> str:
        return f"{self.give_count} {CARDS[self.give]} for {self.get_count} {CARDS[self.get]}"


@final
class Civilization:
    """A hand. House rules read and change it by name, as in `civ["gold"] += 1`.

    Where a method asserts the length of a hand, the compiler drops the check of each index.
    """

    __slots__ = ("alive", "at_quarries", "cards", "round")

    def __init__(self, cards: vec[i64]) -> None:
        self.cards: Final = cards  # This holds the number of cards of each kind.
        self.alive = True
        self.round: i64 = 1  # the round being played
        self.at_quarries: i64 = NOT_CHOSEN  # This many miners work in quarries in the next production.

    def __getitem__(self, card: Any) -> int:
        return self.cards[card_number(card)]

    def __setitem__(self, card: Any, count: Any) -> None:
        number = card_number(card)
        self.cards[number] = checked_count(count, max_count(number), f"The number of {CARDS[number]} cards")

    def __iter__(self) -> Iterator[str]:
        """The names of the cards that it holds."""
        return iter([CARDS[card] for card in range(KINDS) if self.cards[card]])

    def items(self) -> list[tuple[str, int]]:
        return [(CARDS[card], self.cards[card]) for card in range(KINDS) if self.cards[card]]

    def __repr__(self) -> str:
        return f"Civilization({dict(self.items())})"

    def check_counts(self) -> None:
        for card in range(i64(KINDS)):
            if not 0 <= self.cards[card] <= max_count(card):
                self[card] = self.cards[card]

    def same_cards(self, other: Civilization) -> bool:
        for card in range(i64(KINDS)):
            if self.cards[card] != other.cards[card]:
                return False
        return self.alive == other.alive

    def copy_non_resources(self, other: Civilization) -> bool:
        """Copies another hand's counts of every card except resources, and returns whether any changed."""
        mine, theirs = self.cards, other.cards
        assert len(mine) == len(theirs) == KINDS
        differences: i64 = 0
        for card in range(FARM, i64(KINDS)):
            differences |= mine[card] ^ theirs[card]
            mine[card] = theirs[card]
        return differences != 0

    def as_dict(self) -> dict[str, int]:
        return {CARDS[card]: self.cards[card] for card in range(KINDS)}

    def copy(self) -> Civilization:
        clone = Civilization(self.cards[:])
        clone.alive = self.alive
        clone.round = self.round
        clone.at_quarries = self.at_quarries
        return clone

    def copy_from(self, other: Civilization) -> None:
        """Overwrites this hand with another, so that a player can try out a move without allocating."""
        mine, theirs = self.cards, other.cards
        assert len(mine) == len(theirs) == KINDS
        mine[0], mine[1], mine[2], mine[3] = theirs[0], theirs[1], theirs[2], theirs[3]
        mine[4], mine[5], mine[6], mine[7] = theirs[4], theirs[5], theirs[6], theirs[7]
        mine[8], mine[9], mine[10], mine[11] = theirs[8], theirs[9], theirs[10], theirs[11]
        mine[12], mine[13], mine[14], mine[15] = theirs[12], theirs[13], theirs[14], theirs[15]
        self.alive = other.alive
        self.round = other.round
        self.at_quarries = other.at_quarries

    def total(self, first: i64, last: i64) -> i64:
        """How many cards it has of the kinds from `first` to `last`."""
        total: i64 = 0
        for card in range(first, last + 1):
            total += self.cards[card]
        return total

    def can_pay(self, price: Price) -> bool:
        cards = self.cards
        assert len(cards) == KINDS
        spare = (cards[FOOD] - price.food) | (cards[WOOD] - price.wood)  # An OR is negative if any term is.
        spare |= (cards[METAL] - price.metal) | (cards[GOLD] - price.gold)
        for part in price.parts:
            spare |= cards[part] - price.cost[part]
        return spare >= 0

    def has_parts(self, price: Price) -> bool:
        """Whether the hand holds a price's parts, such as the soldier that becomes an archer."""
        for part in price.parts:
            if self.cards[part] < price.cost[part]:
                return False
        return True

    def buy(self, item: i64, price: Price) -> None:
        cards = self.cards
        assert len(cards) == KINDS
        cards[FOOD] -= price.food
        cards[WOOD] -= price.wood
        cards[METAL] -= price.metal
        cards[GOLD] -= price.gold
        for part in price.parts:
            cards[part] -= price.cost[part]
        cards[item] += 1

    def add_cards_of(self, other: Civilization) -> None:
        mine, theirs = self.cards, other.cards
        assert len(mine) == len(theirs) == KINDS
        for card in range(i64(KINDS)):
            mine[card] += theirs[card]

    def exchange(self, exchange: Exchange) -> None:
        self.cards[exchange.give] -= exchange.give_count
        self.cards[exchange.get] += exchange.get_count

    def disband_army(self) -> None:
        self.cards[SOLDIER] = 0
        self.cards[ARCHER] = 0
        self.cards[CATAPULT] = 0

    def eliminate(self) -> None:
        """Puts the player out of the game. Whatever it still holds goes to Nature."""
        cards = self.cards
        assert len(cards) == KINDS
        for card in range(i64(KINDS)):
            cards[card] = 0
        self.alive = False


def empty_civilization() -> Civilization:
    return Civilization(vec[i64]([0] * KINDS))
