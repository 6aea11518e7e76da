# compiled by mypyc
"""Citadels' rules of income, prices and scoring."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Final, cast

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from simcli.engine.about import About
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.games.citadels import action_names, narration
from simcli.games.citadels.about import ABOUT
from simcli.games.citadels.bitsets import bit, bits_below, named, popcount
from simcli.games.citadels.constants import (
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
    SPECIAL,
    THE_KEEP,
    TRADE,
)
from simcli.games.citadels.districts import DISTRICT_CARDS
from simcli.games.citadels.measures import COUNTER_NAMES, new_counters
from simcli.games.citadels.piles import CardQueue, City, no_cards, zeros
from simcli.games.citadels.positions.reader import read_position
from simcli.games.citadels.roles import Draft, Roles
from simcli.games.citadels.state import CitadelsState
from simcli.games.citadels.zones import CardZones, CitadelsPlayer
from simcli.inputs.fields import Fields


@mypyc_attr(allow_interpreted_subclasses=True)
class Citadels(EngineGame):
    """The built-in players call `income`, `destroy_price`, `builds` and `score` too, so these must read no secret."""

    about: ClassVar[About] = ABOUT

    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        super().__init__(seats, rules)
        self.cards = list(GIFTS)
        self.game_measures = ["top_score", "margin", "first_to_finish_lost", "murders", "robberies", "destructions"]
        self.seat_measures = ["districts", "district_points", "bonus_points", "all_colours", "finished_first"]
        self.seat_measures += COUNTER_NAMES
        self.round_measures = ["points", "city", "gold"]

        # By district.
        self.cost: Final = vec[i64]([rules[f"{district.key}.cost"] for district in DISTRICT_CARDS])
        points = [rules[f"{district.key}.points"] for district in DISTRICT_CARDS]
        self.points: Final = vec[i64]([self.cost[at] if each == "cost" else each for at, each in enumerate(points)])
        self.copies: Final = vec[i64]([rules[f"{district.key}.copies"] for district in DISTRICT_CARDS])
        self._deck: Final = vec[i64]([kind for kind in range(KINDS) for _ in range(self.copies[kind])])
        self._none_left_out: Final = no_cards()
        self._affordable: Final = zeros(max(50, *self.cost) + 1)  # by amount of gold: the set that it can buy
        for district in range(i64(KINDS)):
            for gold in range(self.cost[district], len(self._affordable)):
                self._affordable[gold] |= bit(district)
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
        in_deck = [district.name for district in DISTRICT_CARDS if rules[f"{district.key}.copies"]]
        for action, name, option in action_names.all_actions(seats, named(self.draft.characters, CHARACTERS), in_deck):
            if option not in self.options:
                self.options.append(option)
            self._names[action] = name
            self._options[action] = self.options.index(option)

    # A turn.

    def affordable(self, gold: i64) -> i64:
        """The set of districts that cost at most `gold`."""
        return self._affordable[min(gold, len(self._affordable) - 1)] if gold >= 0 else i64(0)

    def income(self, player: CitadelsPlayer, character: i64) -> i64:
        """What `income` pays a player as this character."""
        colour = self.income_colour[character]
        if colour == NONE:
            return 0
        districts = player.city.count_of(colour)
        if player.city.has_power(SCHOOL_OF_MAGIC):
            districts += player.city.counts[SCHOOL_OF_MAGIC]
        return districts * self.turn_income

    def builds(self, character: i64) -> i64:
        """How many districts a character may build in a turn."""
        return self._architect_builds if character == ARCHITECT else i64(1)

    def destroy_price(self, owner: CitadelsPlayer, district: i64) -> i64:
        """What the Warlord pays to destroy one of a player's districts, or NONE if it cannot be destroyed."""
        if self.is_complete(owner) or (district == THE_KEEP and self.powers):
            return NONE
        walled = owner.city.has_power(GREAT_WALL) and district != GREAT_WALL
        return max(i64(0), self.cost[district] - self.warlord_discount) + (1 if walled else 0)

    # Scoring.

    def is_complete(self, player: CitadelsPlayer) -> bool:
        return player.city.size >= self.city_size

    def has_all_colours(self, player: CitadelsPlayer) -> bool:
        city = player.city
        if not city.has_power(HAUNTED_CITY):
            return city.colours == bits_below(COLOUR_COUNT)
        any_colour = city.counts[HAUNTED_CITY] - player.new_haunted_cities
        colours = city.colours if city.count_of(SPECIAL) > any_colour else city.colours & ~bit(SPECIAL)
        return popcount(colours) + any_colour >= COLOUR_COUNT

    def score(self, player: CitadelsPlayer) -> i64:
        score = player.city.points + player.extra_points
        if self.has_all_colours(player):
            score += self.bonus_all_colours
        if self.is_complete(player):
            score += self.bonus_complete
        if player.finished_first:
            score += self.bonus_first
        return score

    # What the engine asks of a game.

    def deal(self, rng: Rng) -> EngineState:
        cards = self._deck[:]
        rng.shuffle_vec(cards)
        deck = CardQueue(cards, len(cards))
        players = vec[CitadelsPlayer](
            [CitadelsPlayer(self._start_gold, no_cards(), self.new_city()) for _seat in range(self.seats)]
        )
        for dealt in range(min(self._start_cards * self.seats, deck.size)):
            players[dealt % self.seats].hand.add(deck.take_first())
        zones = CardZones(
            players, deck, CardQueue(zeros(self.turn_draw + 1)), self._none_left_out, vec[i64](capacity=256)
        )
        return CitadelsState(self, rng, zones, Roles(self.draft), new_counters(self.seats))

    def new_city(self) -> City:
        return City(zeros(KINDS), self.points, self.powers)

    def restore(self, fields: Fields, rng: Rng) -> EngineState:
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

    def narrate(self, before: EngineState | None, action: i64, after: EngineState) -> list[str]:
        return narration.narrate(cast("CitadelsState | None", before), action, cast(CitadelsState, after))

    def narrate_for(self, seat: int, before: EngineState, action: i64, after: EngineState) -> list[str]:
        return narration.narrate(cast(CitadelsState, before), action, cast(CitadelsState, after), seat)
