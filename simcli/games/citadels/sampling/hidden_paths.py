# compiled by mypyc
"""The graph of the paths that cards may have taken while one seat could not see them.

A node is one arrival of a card in a hidden place, such as a rival's hand or the deck. Either the card came unseen from
an earlier node, or the node is a source: a district that the seat saw go in, or an unknown card of the deal. A sighting
is a card that the seat saw come out, as when a rival builds it. `routes` finds a path from a source to each sighting,
and `redeal` moves all the other cards at random.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.games.citadels.bitsets import has
from simcli.games.citadels.constants import NONE
from simcli.games.citadels.piles import CardQueue, zeros
from simcli.games.citadels.zones import (
    BOTTOM,
    CITY,
    TABLE,
    TOP,
    CardZones,
    district_of,
    origin_of,
    target_of,
    witnesses_of,
)


@final
class HiddenPaths:
    """The graph, as one vector for each attribute of a node. It is built only from what the seat has seen."""

    def __init__(self, zones: CardZones, seat: i64, chooses: bool, copies: vec[i64]) -> None:
        self.seat: Final = seat
        self.chooses: Final = chooses  # whether the drawn cards are the seat's own
        self.moves_made: Final[i64] = len(zones.moves)
        self.unseen: Final = _unseen(zones, seat, chooses, copies)  # by district: the cards now out of its sight
        self.unknown: Final = self.unseen[:]  # by district: those that were out of its sight at the start
        self.cards: i64 = 0  # in the whole game
        for count in copies:
            self.cards += count

        room = self.cards + self.moves_made
        self.node_count: i64 = 0
        self.place: Final = zeros(room)
        self.move: Final = zeros(room)  # the index of the move, or NONE for a card of the deal
        self.came_from: Final = zeros(room)  # the node that the card came from, or NONE for a source
        self.district: Final = zeros(room)  # the district of a source that was seen, or NONE
        self.previous: Final = zeros(room)  # the previous node in the same hand, or NONE if the hand was empty
        self.held: Final = zeros(room)  # how many cards the hand had before

        self.sighted_at = vec[i64]()  # by sighting: the node that the card came out of
        self.sighted = vec[i64]()  # by sighting: the district that was seen
        self.deck: Final = CardQueue(zeros(self.cards))  # the node of each card in the deck
        self._sizes: Final = zeros(TABLE + 1)
        self._latest: Final = zeros(TABLE + 1)

        sizes = first_sizes(zones)
        for place in range(i64(TOP + 1)):
            if place != seat:
                for _card in range(sizes[place]):
                    self._arrive(place, NONE, NONE, NONE)
        for index in range(self.moves_made):
            self._follow(index, zones.moves[index])

    def _follow(self, index: i64, move: i64) -> None:
        origin, target = origin_of(move), target_of(move)
        if not has(witnesses_of(move), self.seat):
            self._arrive(target, index, self._leave(origin), NONE)
            return
        district = district_of(move)
        if self._is_hidden(origin):
            self.sighted_at = append(self.sighted_at, self._leave(origin))
            self.sighted = append(self.sighted, district)
            self.unknown[district] += 1
        if self._is_hidden(target):
            self._arrive(target, index, NONE, district)
            self.unknown[district] -= 1

    def _is_hidden(self, place: i64) -> bool:
        """Whether this end of a move that the seat saw is hidden from it. Who sees one drawn card sees them all."""
        return place != self.seat and place != TABLE and place != CITY

    def _leave(self, place: i64) -> i64:
        if place > TABLE:
            return self.deck.take_first() if place == TOP else self.deck.take(self.deck.size - 1)
        self._sizes[place] -= 1
        return self._latest[place]

    def _arrive(self, place: i64, move: i64, came_from: i64, district: i64) -> None:
        node = self.node_count
        self.node_count += 1
        self.place[node] = min(place, i64(TOP))
        self.move[node] = move
        self.came_from[node] = came_from
        self.district[node] = district
        self.previous[node] = NONE
        if place > TABLE:
            self.deck.add(node)
            return
        if self._sizes[place] > 0:
            self.previous[node] = self._latest[place]
            self.held[node] = self._sizes[place]
        self._sizes[place] += 1
        self._latest[place] = node


def first_sizes(zones: CardZones) -> vec[i64]:
    """How many cards lay in each hand, on the table and in the deck (at `TOP`) before the first move."""
    sizes = zeros(CITY + 1)
    for seat in range(i64(len(zones.players))):
        sizes[seat] = zones.players[seat].hand.size
    sizes[TABLE] = zones.drawn.size
    sizes[TOP] = zones.deck.size
    for move in zones.moves:
        sizes[origin_of(move)] += 1
        sizes[target_of(move)] -= 1
    sizes[TOP] += sizes[BOTTOM]
    return sizes


def _unseen(zones: CardZones, seat: i64, chooses: bool, copies: vec[i64]) -> vec[i64]:
    unseen = copies[:]
    for district in range(len(unseen)):
        unseen[district] -= zones.players[seat].hand.counts[district]
        for player in zones.players:
            unseen[district] -= player.city.counts[district]
    if chooses:
        for index in range(zones.drawn.size):
            unseen[zones.drawn.at(index)] -= 1
    if zones.ruin != NONE:
        unseen[zones.ruin] -= 1
    return unseen
