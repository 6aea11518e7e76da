"""The metagame that a search has found, as plain data."""

from __future__ import annotations

import msgspec

from simcli.stats.estimate import Estimate
from simcli.stats.matchups import Table

GOOD = 0.45  # a deck is good if it wins this much against the metagame


def share_estimate(share: tuple[float, float, float]) -> Estimate:
    value, low, high = share
    return Estimate(value, 0.0, below=value - low, above=high - value)


class Deck(msgspec.Struct, frozen=True):
    name: str
    cards: dict[str, int]
    is_found: bool  # and not the designer's own
    key_cards: list[str]  # those that add most to it, the best first
    family: str  # the name of the most played deck that has two thirds of its cards
    share: tuple[float, float, float]  # of the metagame, with its interval
    family_share: tuple[float, float, float]
    against_own: Estimate  # its win rate against the designer's decks
    against_mix: Estimate
    flaw: str = ""  # why one of the designer's decks is not legal


class Metagame(msgspec.Struct, frozen=True):
    """Every figure comes from games that played no part in the search."""

    decks: list[Deck]  # the most played first
    matchups: Table
    cards: list[str]  # all that a deck may hold, the best first
    tried: int  # decks that the searches added, of which only some survive
    is_settled: bool  # the last searches found no deck that gains
    last_gain: Estimate  # the win rate against the metagame of the best deck that those found

    @property
    def good(self) -> list[Deck]:
        return [deck for deck in self.decks if deck.against_mix.value >= GOOD]

    @property
    def in_every_good_deck(self) -> list[str]:
        return [card for card in self.cards if all(card in deck.cards for deck in self.good)]

    @property
    def in_no_good_deck(self) -> list[str]:
        return [card for card in reversed(self.cards) if not any(card in deck.cards for deck in self.good)]

    @property
    def leader(self) -> tuple[Deck, float, float, float]:
        """The first deck of the family with the largest share, and that share."""
        top = max(self.decks, key=lambda deck: deck.family_share[0])
        return top, *top.family_share
