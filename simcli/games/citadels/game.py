# compiled by mypyc
"""Citadels' rules of income, prices and scoring."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from simcli.core.about import About
from simcli.core.fields import Fields
from simcli.core.game import Game
from simcli.core.rng import Rng
from simcli.core.state import State
from simcli.games.citadels import actions, story
from simcli.games.citadels.about import ABOUT
from simcli.games.citadels.cards import (
    ARCHITECT,
    CHARACTERS,
    COLOUR_COUNT,
    DESTROY,
    GIFTS,
    GREAT_WALL,
    HAUNTED_CITY,
    KINDS,
    MAX_SEATS,
    MILITARY,
    NOBLE,
    NONE,
    RELIGIOUS,
    SCHOOL_OF_MAGIC,
    THE_KEEP,
    TRADE,
)
from simcli.games.citadels.districts import COLOURS, TABLE
from simcli.games.citadels.ledger import empty_ledger
from simcli.games.citadels.measures import GAME_MEASURES, ROUND_MEASURES, SEAT_MEASURES
from simcli.games.citadels.piles import Pile, Player, Row, zeros
from simcli.games.citadels.position import read_position
from simcli.games.citadels.roles import Draft, Roles
from simcli.games.citadels.sets import has, lowest, named, only, size_of
from simcli.games.citadels.state import CitadelsState
from simcli.games.citadels.table import Table


@mypyc_attr(allow_interpreted_subclasses=True)
class Citadels(Game):
    """`income`, `destroy_price`, `builds` and `score` keep no state and read no hand: players consult them too."""

    about: ClassVar[About] = ABOUT

    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        super().__init__(seats, rules)
        self.cards = list(GIFTS)
        self.game_measures = list(GAME_MEASURES)
        self.seat_measures = list(SEAT_MEASURES)
        self.round_measures = list(ROUND_MEASURES)

        # By district.
        self.cost: Final = vec[i64]([rules[f"{district.key}.cost"] for district in TABLE])
        self.points: Final = vec[i64]([_points(rules, district.key) for district in TABLE])
        self.copies: Final = vec[i64]([rules[f"{district.key}.copies"] for district in TABLE])
        self.colour: Final = vec[i64]([COLOURS.index(district.colour) for district in TABLE])
        self._deck: Final = vec[i64]([kind for kind in range(KINDS) for _ in range(self.copies[kind])])
        self._none_left_out: Final = Pile()
        self.of_colour: Final = zeros(COLOUR_COUNT)  # the set of districts of each colour
        for district in range(i64(KINDS)):
            self.of_colour[self.colour[district]] |= only(district)
        self.income_colour: Final = vec[i64]([NONE, NONE, NONE, NOBLE, RELIGIOUS, TRADE, NONE, MILITARY])

        self.draft: Final = Draft(seats, rules["draft.two_characters"])
        self._start_cards: Final[i64] = rules["start.cards"]
        self._start_gold: Final[i64] = rules["start.gold"]
        self.turn_gold: Final[i64] = rules["turn.gold"]
        self.turn_draw: Final[i64] = rules["turn.draw"]
        self.turn_income: Final[i64] = rules["turn.income"]
        self.bonus_at_start: Final[bool] = rules["turn.bonus_timing"] == "start"
        self.merchant_gold: Final[i64] = rules["merchant.gold"]
        self.architect_cards: Final[i64] = rules["architect.cards"]
        self._architect_builds: Final[i64] = rules["architect.builds"]
        self.warlord_discount: Final[i64] = rules["warlord.discount"]
        self.city_size: Final[i64] = rules["city.size"]
        self.duplicates: Final[bool] = rules["city.duplicates"]
        self.powers: Final[bool] = rules["city.powers"]
        self.bonus_all_colours: Final[i64] = rules["bonus.all_colours"]
        self.bonus_complete: Final[i64] = rules["bonus.complete"]
        self.bonus_first: Final[i64] = rules["bonus.first"]
        self.max_rounds: Final[i64] = rules["game.max_rounds"]

        self._names: Final[dict[int, str]] = {}
        self._options: Final = zeros(DESTROY + MAX_SEATS * KINDS)
        in_deck = [district.name for district in TABLE if rules[f"{district.key}.copies"]]
        for action, name, option in actions.described(seats, named(self.draft.characters, CHARACTERS), in_deck):
            if option not in self.options:
                self.options.append(option)
            self._names[action] = name
            self._options[action] = self.options.index(option)

    # A turn.

    def has_power(self, player: Player, district: i64) -> bool:
        return self.powers and has(player.city.kinds, district)

    def income(self, player: Player, character: i64) -> i64:
        """What `income` pays a player as this character."""
        colour = self.income_colour[character]
        if colour == NONE:
            return 0
        kinds = player.city.kinds & self.of_colour[colour]
        if self.powers:
            kinds |= player.city.kinds & only(SCHOOL_OF_MAGIC)
        districts: i64 = 0
        while kinds:
            districts += player.city.counts[lowest(kinds)]
            kinds &= kinds - 1
        return districts * self.turn_income

    def builds(self, character: i64) -> i64:
        """How many districts a character may build in a turn."""
        return self._architect_builds if character == ARCHITECT else i64(1)

    def destroy_price(self, owner: Player, district: i64) -> i64:
        """What the Warlord pays to destroy one of a player's districts, or NONE if it cannot be destroyed."""
        if self.is_complete(owner) or (district == THE_KEEP and self.powers):
            return NONE
        walled = district != GREAT_WALL and self.has_power(owner, GREAT_WALL)
        return max(i64(0), self.cost[district] - self.warlord_discount) + (1 if walled else 0)

    # Scoring.

    def is_complete(self, player: Player) -> bool:
        return player.city.size >= self.city_size

    def district_points(self, player: Player) -> i64:
        points: i64 = 0
        kinds = player.city.kinds
        while kinds:
            district = lowest(kinds)
            kinds &= kinds - 1
            points += self.points[district] * player.city.counts[district]
        return points

    def has_all_colours(self, player: Player) -> bool:
        kinds, haunted = player.city.kinds, player.city.counts[HAUNTED_CITY]
        any_colour = haunted - player.new_haunted_cities if self.powers else i64(0)
        if any_colour == haunted:
            kinds &= ~only(HAUNTED_CITY)
        return size_of(self.colours_of(kinds)) + any_colour >= COLOUR_COUNT

    def colours_of(self, kinds: i64) -> i64:
        """The set of colours in a set of districts."""
        colours: i64 = 0
        for colour in range(i64(COLOUR_COUNT)):
            if kinds & self.of_colour[colour]:
                colours |= only(colour)
        return colours

    def score(self, player: Player) -> i64:
        score = self.district_points(player) + player.extra_points
        if self.has_all_colours(player):
            score += self.bonus_all_colours
        if self.is_complete(player):
            score += self.bonus_complete
        if player.finished_first:
            score += self.bonus_first
        return score

    # What the engine asks of a game.

    def deal(self, rng: Rng) -> State:
        cards = self._deck[:]
        rng.mix(cards)
        deck = Row(cards, len(cards))
        players = [Player(self._start_gold, Pile(), Pile()) for _ in range(self.seats)]
        for dealt in range(min(self._start_cards * self.seats, deck.size)):
            players[dealt % self.seats].hand.add(deck.take(0))
        table = Table(players, deck, Row(zeros(len(cards))), self._none_left_out, vec[i64](capacity=256))
        return CitadelsState(self, rng, table, Roles(self.draft), empty_ledger(self.seats))

    def restore(self, fields: Fields, rng: Rng) -> State:
        return read_position(self, fields, rng)

    def action_name(self, action: i64) -> str:
        name = self._names.get(action)
        if name is None:
            raise ValueError(f"Citadels has no action {action}.")
        return name

    def option_of(self, action: i64) -> i64:
        return self._options[action]

    def named_actions(self) -> list[str]:
        return list(self._names.values())

    def narrate(self, before: State | None, action: i64, after: State) -> list[str]:
        return story.narrate(before, action, after)


def _points(rules: Mapping[str, Any], key: str) -> int:
    points: int = rules[f"{key}.cost" if rules[f"{key}.points"] == "cost" else f"{key}.points"]
    return points
