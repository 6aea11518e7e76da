# compiled by mypyc
"""Deals the cards that a seat cannot see, by playing the game's moves again with other secrets."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.citadels.cards import KINDS, NONE
from simcli.games.citadels.city import Player
from simcli.games.citadels.explanation import explain
from simcli.games.citadels.moves import TABLE, TOP, with_district
from simcli.games.citadels.piles import Pile, Row, empty_pile, zeros
from simcli.games.citadels.table import Table
from simcli.games.citadels.trails import Trails

EXPLANATIONS: Final = 16


@final
class Shuffler:
    """Serves one seat until a card moves. A search takes many samples, so each explanation is found only once."""

    def __init__(self, trails: Trails) -> None:
        self.trails: Final = trails
        self._scripts: Final[list[_Script | None]] = [None] * EXPLANATIONS
        # By place: the cards that no explanation needs.
        self._loose: Final = vec[Row]([Row(zeros(trails.cards)) for _place in range(i64(TABLE + 1))])

    def determinize(self, table: Table, rng: Rng) -> Table:
        """Takes from `table` only what lies open to the seat."""
        trails, script = self.trails, self._script(rng.below(EXPLANATIONS), table)
        cards, moves, left_out = script.cards[:], script.moves[:], empty_pile()
        script.deal(cards, left_out, rng)
        self._move_loose_cards(script, cards, moves, rng)
        deck = zeros(trails.cards)
        for index in range(trails.deck.size):
            deck[index] = cards[trails.deck.at(index)]
        drawn = table.drawn.copy()
        if not trails.chooses:
            drawn.clear()
            while self._loose[TABLE].size:
                drawn.add(self._loose[TABLE].take_first())
        players = vec[Player](capacity=len(table.players))
        for seat in range(len(table.players)):
            player = table.players[seat]
            hand = player.hand.copy() if seat == trails.seat else _as_pile(self._loose[seat])
            players = append(players, player.with_hand(hand))
        twin = Table(players, Row(deck, trails.deck.size), drawn, left_out, moves)
        twin.ruin = table.ruin
        return twin

    def _script(self, number: i64, table: Table) -> _Script:
        script = self._scripts[number]
        if script is None:
            script = self._scripts[number] = _Script(self.trails, explain(self.trails, Rng(number)), table.moves[:])
        return script

    def _move_loose_cards(self, script: _Script, cards: vec[i64], moves: vec[i64], rng: Rng) -> None:
        trails, loose = self.trails, self._loose
        for row in loose:
            row.clear()
        for stop in script.loose_stops:
            place, came_from = trails.place[stop], trails.came_from[stop]
            if came_from != NONE:
                origin = trails.place[came_from]
                if origin == TOP:
                    card = cards[came_from]
                elif origin == TABLE and place == TOP:
                    card = loose[TABLE].take_first()
                else:
                    card = loose[origin].take(rng.below(loose[origin].size))
                cards[stop] = card
                move = trails.move[stop]
                moves[move] = with_district(moves[move], card)
            if place != TOP:
                loose[place].add(cards[stop])


@final
class _Script:
    """What all the samples of one explanation have in common."""

    def __init__(self, trails: Trails, carried: vec[i64], moves: vec[i64]) -> None:
        cards, unseen = carried[:], trails.unseen[:]
        loose_stops, blanks = vec[i64](capacity=trails.stops), vec[i64](capacity=trails.cards)
        for stop in range(trails.stops):
            district, is_start = trails.district[stop], trails.came_from[stop] == NONE
            if carried[stop] != NONE:
                if not is_start:
                    moves[trails.move[stop]] = with_district(moves[trails.move[stop]], carried[stop])
                continue
            if not is_start or trails.place[stop] != TOP:
                loose_stops = append(loose_stops, stop)
            if district != NONE and unseen[district] > 0:
                cards[stop] = district
                unseen[district] -= 1
            elif is_start:
                blanks = append(blanks, stop)
        rest = vec[i64](capacity=trails.cards)
        for district in range(i64(KINDS)):
            for _card in range(unseen[district]):
                rest = append(rest, district)
        self.cards: Final = cards  # by stop, where it is known
        self.moves: Final = moves
        self.loose_stops: Final = loose_stops  # at which a card moves, or comes to hand, that is not seen again
        self._blanks: Final = blanks  # the starts whose card is unknown
        self._rest: Final = rest  # the cards that they may be

    def deal(self, cards: vec[i64], left_out: Pile, rng: Rng) -> None:
        """Fills the unknown starts. The unseen cards that remain go to `left_out`."""
        rest = self._rest[:]
        count = len(rest)
        for stop in self._blanks:
            index = rng.below(count)
            count -= 1
            cards[stop] = rest[index]
            rest[index] = rest[count]
        for index in range(count):
            left_out.add(rest[index])


def _as_pile(row: Row) -> Pile:
    pile = empty_pile()
    for index in range(row.size):
        pile.add(row.at(index))
    return pile
