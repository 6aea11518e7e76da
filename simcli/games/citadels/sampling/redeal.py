# compiled by mypyc
"""Deals the cards that a seat cannot see, by replaying the game's moves with other hidden cards."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.citadels.constants import KINDS, NONE
from simcli.games.citadels.piles import CardCounts, CardQueue, no_cards, zeros
from simcli.games.citadels.sampling.hidden_paths import HiddenPaths
from simcli.games.citadels.sampling.routes import Router
from simcli.games.citadels.zones import TABLE, TOP, CardZones, CitadelsPlayer, with_district

ROUTINGS: Final = 16  # each sample uses one of this many solutions from `Router`


@final
class Redealer:
    """Samples for one seat until the next card moves. A search takes many samples, so the routings are cached."""

    def __init__(self, paths: HiddenPaths) -> None:
        self.paths: Final = paths
        self._templates: Final[list[_Template | None]] = [None] * ROUTINGS
        # By place: the free cards, which are on no route to a sighting and so can move at random.
        self._free: Final = vec[CardQueue]([CardQueue(zeros(paths.cards)) for _place in range(i64(TABLE + 1))])

    def determinize(self, zones: CardZones, rng: Rng) -> CardZones:
        """Returns new zones. From `zones` it keeps only what the seat has seen."""
        paths, template = self.paths, self._template(rng.below(ROUTINGS), zones)
        cards, moves, left_out = template.cards[:], template.moves[:], no_cards()
        template.deal(cards, left_out, rng)
        self._move_free_cards(template, cards, moves, rng)
        deck = zeros(paths.cards)
        for index in range(paths.deck.size):
            deck[index] = cards[paths.deck.at(index)]
        drawn = zones.drawn.copy()
        if not paths.chooses:
            drawn.clear()
            while self._free[TABLE].size:
                drawn.add(self._free[TABLE].take_first())
        players = vec[CitadelsPlayer](capacity=len(zones.players))
        for seat in range(len(zones.players)):
            player = zones.players[seat]
            hand = player.hand.copy() if seat == paths.seat else _as_pile(self._free[seat])
            players = append(players, player.with_hand(hand))
        copied = CardZones(players, CardQueue(deck, paths.deck.size), drawn, left_out, moves)
        copied.ruin = zones.ruin
        return copied

    def _template(self, number: i64, zones: CardZones) -> _Template:
        template = self._templates[number]
        if template is None:
            carried = Router(self.paths, Rng(number)).solve()
            template = self._templates[number] = _Template(self.paths, carried, zones.moves[:])
        return template

    def _move_free_cards(self, template: _Template, cards: vec[i64], moves: vec[i64], rng: Rng) -> None:
        paths, free = self.paths, self._free
        for row in free:
            row.clear()
        for node in template.free_nodes:
            place, came_from = paths.place[node], paths.came_from[node]
            if came_from != NONE:
                origin = paths.place[came_from]
                if origin == TOP:
                    card = cards[came_from]
                elif origin == TABLE and place == TOP:
                    card = free[TABLE].take_first()
                else:
                    card = free[origin].take(rng.below(free[origin].size))
                cards[node] = card
                move = paths.move[node]
                moves[move] = with_district(moves[move], card)
            if place != TOP:
                free[place].add(cards[node])


@final
class _Template:
    """What all the samples of one routing have in common."""

    def __init__(self, paths: HiddenPaths, carried: vec[i64], moves: vec[i64]) -> None:
        cards, unseen = carried[:], paths.unseen[:]
        free_nodes, blanks = vec[i64](capacity=paths.node_count), vec[i64](capacity=paths.cards)
        for node in range(paths.node_count):
            district, is_source = paths.district[node], paths.came_from[node] == NONE
            if carried[node] != NONE:
                if not is_source:
                    moves[paths.move[node]] = with_district(moves[paths.move[node]], carried[node])
                continue
            if not is_source or paths.place[node] != TOP:
                free_nodes = append(free_nodes, node)
            if district != NONE and unseen[district] > 0:
                cards[node] = district
                unseen[district] -= 1
            elif is_source:
                blanks = append(blanks, node)
        rest = vec[i64](capacity=paths.cards)
        for district in range(i64(KINDS)):
            for _card in range(unseen[district]):
                rest = append(rest, district)
        self.cards: Final = cards  # by node: its district, where the routing fixes it
        self.moves: Final = moves
        self.free_nodes: Final = free_nodes  # the nodes at which a free card moves or enters a hand
        self._blanks: Final = blanks  # the sources whose card is unknown
        self._rest: Final = rest  # the cards that can be dealt to those sources

    def deal(self, cards: vec[i64], left_out: CardCounts, rng: Rng) -> None:
        """Deals random cards to the unknown sources. The unseen cards that remain go to `left_out`."""
        rest = self._rest[:]
        count = len(rest)
        for node in self._blanks:
            index = rng.below(count)
            count -= 1
            cards[node] = rest[index]
            rest[index] = rest[count]
        for index in range(count):
            left_out.add(rest[index])


def _as_pile(row: CardQueue) -> CardCounts:
    pile = no_cards()
    for index in range(row.size):
        pile.add(row.at(index))
    return pile
