# compiled by mypyc
"""Deals the cards that a seat cannot see, by playing the game's moves again with other secrets."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.core.rng import Rng
from simcli.games.citadels.cards import KINDS, NONE
from simcli.games.citadels.explanation import explain
from simcli.games.citadels.moves import TABLE, TOP, with_district
from simcli.games.citadels.piles import Pile, Player, Row, zeros
from simcli.games.citadels.table import Table
from simcli.games.citadels.trails import Trails

EXPLANATIONS: Final = 16


@final
class Shuffler:
    """Serves one seat until a card moves. A search takes many samples, so each explanation is found only once."""

    def __init__(self, trails: Trails) -> None:
        self.trails: Final = trails
        self._explanations: Final[list[vec[i64]]] = [vec[i64]() for _ in range(EXPLANATIONS)]

    def imagine(self, table: Table, rng: Rng) -> Table:
        """Takes from `table` only what lies open to the seat."""
        trails, carried = self.trails, self._explanation(rng.below(EXPLANATIONS))
        left_out, moves = Pile(), table.moves[:]
        cards = self._starts(carried, left_out, rng)
        rows = [Row(zeros(trails.cards)) for _ in range(len(table.players))]
        drawn = Row(zeros(trails.cards))
        for stop in range(trails.stops):
            place, came_from = trails.place[stop], trails.came_from[stop]
            if came_from != NONE:
                origin = trails.place[came_from]
                if carried[stop] != NONE:
                    cards[stop] = carried[stop]
                elif origin == TOP:
                    cards[stop] = cards[came_from]
                else:
                    row = drawn if origin == TABLE else rows[origin]
                    in_order = origin == TABLE and place == TOP
                    cards[stop] = row.take(i64(0) if in_order else rng.below(row.size))
                moves[trails.move[stop]] = with_district(moves[trails.move[stop]], cards[stop])
            if carried[stop] == NONE and place != TOP:
                (drawn if place == TABLE else rows[place]).add(cards[stop])

        deck = Row(zeros(trails.cards))
        for index in range(trails.deck.size):
            deck.add(cards[trails.deck.at(index)])
        players: list[Player] = []
        for seat in range(i64(len(rows))):
            player = table.players[seat]
            players.append(player.with_hand(player.hand.copy() if seat == trails.seat else _as_pile(rows[seat])))
        twin = Table(players, deck, table.drawn.copy() if trails.chooses else drawn, left_out, moves)
        twin.ruin = table.ruin
        return twin

    def _explanation(self, number: i64) -> vec[i64]:
        if len(self._explanations[number]) == 0:
            self._explanations[number] = explain(self.trails, Rng(number))
        return self._explanations[number]

    def _starts(self, carried: vec[i64], left_out: Pile, rng: Rng) -> vec[i64]:
        """By stop, the card of each start that is still hidden. The unseen cards that remain go to `left_out`."""
        trails, unseen, cards = self.trails, self.trails.unseen[:], carried[:]
        for stop in range(trails.stops):
            district = trails.district[stop]
            if cards[stop] == NONE and district != NONE and unseen[district] > 0:
                cards[stop] = district
                unseen[district] -= 1
        rest = zeros(trails.cards)
        count: i64 = 0
        for district in range(i64(KINDS)):
            for _ in range(unseen[district]):
                rest[count] = district
                count += 1
        for stop in range(trails.stops):
            if cards[stop] == NONE and trails.came_from[stop] == NONE:
                index = rng.below(count)
                count -= 1
                cards[stop] = rest[index]
                rest[index] = rest[count]
        for index in range(count):
            left_out.add(rest[index])
        return cards


def _as_pile(row: Row) -> Pile:
    pile = Pile()
    for index in range(row.size):
        pile.add(row.at(index))
    return pile
