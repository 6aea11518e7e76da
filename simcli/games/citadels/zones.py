# compiled by mypyc
"""Where every district card lies, and what each player owns.

Each move of a card is recorded as one packed number: its district, origin, target, and the witnesses who saw its face.
Everyone sees that a card moves, so the list of moves is all that a seat can remember of the cards.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.games.citadels.bitsets import bit, bits_below, lowest
from simcli.games.citadels.constants import KINDS, MAX_SEATS, NONE
from simcli.games.citadels.piles import CardCounts, CardQueue, City

# The places where a card can be. Those from 0 to 6 are the seats' hands.
PLACES: Final = (*[f"hand {seat + 1}" for seat in range(MAX_SEATS)], "table", "top", "bottom", "city")
TABLE: Final = 7  # cards drawn and not yet kept, or a hand in the middle of a swap
TOP: Final = 8  # of the deck
BOTTOM: Final = 9
CITY: Final = 10


def move_of(district: i64, origin: i64, target: i64, witnesses: i64) -> i64:
    return district | origin << 8 | target << 12 | witnesses << 16


def district_of(move: i64) -> i64:
    return move & 255


def origin_of(move: i64) -> i64:
    return move >> 8 & 15


def target_of(move: i64) -> i64:
    return move >> 12 & 15


def witnesses_of(move: i64) -> i64:
    return move >> 16


def with_district(move: i64, district: i64) -> i64:
    return move & ~255 | district


@final
class CitadelsPlayer:
    def __init__(self, gold: i64, hand: CardCounts, city: City) -> None:
        self.gold = gold
        self.hand = hand
        self.city: Final = city
        self.finished_first = False
        self.new_haunted_cities: i64 = 0  # built in this round
        self.extra_points: i64 = 0  # given before play, as a handicap

    def with_hand(self, hand: CardCounts) -> CitadelsPlayer:
        """A copy that holds other cards."""
        copied = CitadelsPlayer(self.gold, hand, self.city.copy())
        copied.finished_first = self.finished_first
        copied.new_haunted_cities = self.new_haunted_cities
        copied.extra_points = self.extra_points
        return copied


@final
class CardZones:
    def __init__(
        self, players: vec[CitadelsPlayer], deck: CardQueue, drawn: CardQueue, left_out: CardCounts, moves: vec[i64]
    ) -> None:
        self.players: Final = players
        self.deck: Final = deck
        self.drawn: Final = drawn  # by `draw cards`, and not yet kept
        self.ruin: i64 = NONE  # the district just destroyed, while a graveyard's owner decides about it
        self.left_out: Final = left_out  # the cards missing from the starting position; it never changes
        self.moves = moves
        self.largest_city: i64 = _largest_city(players)
        self._everyone: Final = bits_below(len(players))

    def copy(self) -> CardZones:
        players = vec[CitadelsPlayer]([player.with_hand(player.hand.copy()) for player in self.players])
        copied = CardZones(players, self.deck.copy(), self.drawn.copy(), self.left_out, self.moves[:])
        copied.ruin = self.ruin
        return copied

    def _record(self, district: i64, origin: i64, target: i64, witnesses: i64) -> None:
        self.moves = append(self.moves, move_of(district, origin, target, witnesses))

    def draw(self, seat: i64, count: i64) -> None:
        for _card in range(min(count, self.deck.size)):
            district = self.deck.take_first()
            self.players[seat].hand.add(district)
            self._record(district, TOP, seat, bit(seat))

    def draw_from_below(self, seat: i64, count: i64) -> None:
        for _card in range(min(count, self.deck.size)):
            district = self.deck.take(self.deck.size - 1)
            self.players[seat].hand.add(district)
            self._record(district, BOTTOM, seat, bit(seat))

    def look(self, seat: i64, count: i64) -> None:
        """Draws cards to choose from."""
        for _card in range(min(count, self.deck.size)):
            district = self.deck.take_first()
            self.drawn.add(district)
            self._record(district, TOP, TABLE, bit(seat))

    def keep(self, seat: i64, district: i64) -> None:
        self.drawn.remove(district)
        self.players[seat].hand.add(district)
        self._record(district, TABLE, seat, bit(seat))

    def return_drawn(self, seat: i64) -> None:
        while self.drawn.size:
            district = self.drawn.take_first()
            self.deck.add(district)
            self._record(district, TABLE, BOTTOM, bit(seat))

    def discard(self, seat: i64, district: i64) -> None:
        self.players[seat].hand.remove(district)
        self.deck.add(district)
        self._record(district, seat, BOTTOM, bit(seat))

    def swap(self, seat: i64, other: i64) -> None:
        one, two, witnesses = self.players[seat], self.players[other], bit(seat) | bit(other)
        self._record_all(one.hand, seat, TABLE, witnesses)
        self._record_all(two.hand, other, seat, witnesses)
        self._record_all(one.hand, TABLE, other, witnesses)
        one.hand, two.hand = two.hand, one.hand

    def _record_all(self, hand: CardCounts, origin: i64, target: i64, witnesses: i64) -> None:
        kinds = hand.kinds
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            for _card in range(hand.counts[district]):
                self._record(district, origin, target, witnesses)

    def build(self, seat: i64, district: i64) -> None:
        player = self.players[seat]
        player.hand.remove(district)
        player.city.build(district)
        self.largest_city = max(self.largest_city, player.city.size)
        self._record(district, seat, CITY, self._everyone)

    def destroy(self, seat: i64, district: i64) -> None:
        self.players[seat].city.lose(district)
        self.largest_city = _largest_city(self.players)
        self.ruin = district

    def recover_ruin(self, seat: i64) -> None:
        self.players[seat].hand.add(self.ruin)
        self._record(self.ruin, CITY, seat, self._everyone)
        self.ruin = NONE

    def bury_ruin(self) -> None:
        self.deck.add(self.ruin)
        self._record(self.ruin, CITY, BOTTOM, self._everyone)
        self.ruin = NONE

    def count_cards(self) -> list[int]:
        """How many cards of each district are in play."""
        counts: list[int] = [0] * KINDS
        for player in self.players:
            for district in range(KINDS):
                counts[district] += int(player.hand.counts[district] + player.city.counts[district])
        for queue in (self.deck, self.drawn):
            for index in range(queue.size):
                counts[queue.at(index)] += 1
        if self.ruin != NONE:
            counts[self.ruin] += 1
        return counts


def _largest_city(players: vec[CitadelsPlayer]) -> i64:
    largest: i64 = 0
    for player in players:
        largest = max(largest, player.city.size)
    return largest
