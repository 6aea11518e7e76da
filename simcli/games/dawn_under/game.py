# compiled by mypyc
"""Dawn Under's rules, resolved for a table, and its set-up."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Final, cast

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from simcli.engine.about import About
from simcli.engine.game import EngineGame
from simcli.engine.rng import Rng
from simcli.engine.seat_counters import SeatCounters
from simcli.engine.state import EngineState
from simcli.errors import InputError
from simcli.games.dawn_under import narration
from simcli.games.dawn_under.about import ABOUT
from simcli.games.dawn_under.components import DawnUnderPlayer, face_down_row
from simcli.games.dawn_under.constants import CARDS, COLOUR_COUNT, ENDS, OPEN, RAT, RECORD, RECORD_WIDTH
from simcli.games.dawn_under.graveyard import Graveyard, Layout, empty_graveyard
from simcli.games.dawn_under.history import History
from simcli.games.dawn_under.position import read_position
from simcli.games.dawn_under.state import DawnUnderState
from simcli.inputs.fields import Fields


@mypyc_attr(allow_interpreted_subclasses=True)
class DawnUnder(EngineGame):
    about: ClassVar[About] = ABOUT

    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        super().__init__(seats, rules)
        _check_board(rules["board.columns"], rules["board.rows"], rules["lids.rats"])
        self.layout: Final = Layout(rules["board.columns"], rules["board.rows"])
        self.lids_per_colour: Final[i64] = self.layout.graves // COLOUR_COUNT
        self.rats: Final[i64] = rules["lids.rats"]
        self.vampires_per_colour: Final[i64] = rules["vampires.per_colour"]
        self.face_up: Final[i64] = rules["row.face_up"]
        self.garlic: Final[i64] = rules["garlic.count"]
        self.stakes_limit: Final[i64] = rules["stakes.limit"]
        self.again_after_burial: Final[bool] = rules["turn.again_after_burial"]
        self.always_replaces_lid: Final[bool] = rules["plague.replace_lid"] == "always"
        self.penalty_ends_go: Final[bool] = rules["plague.penalty_ends_go"]
        self.max_turns: Final[i64] = rules["game.max_turns"]
        self._lids: Final = _of_each_colour(self.lids_per_colour)
        self._vampires: Final = _of_each_colour(self.vampires_per_colour)

        self.cards = list(CARDS)
        self.burdens = ["stake", "vampire"]
        self.game_measures = ["turns", "burials", "stakes", "plagues", "gifts", "won_by_gift"]
        self.seat_measures = list(RECORD)
        self.round_measures = ["vampires", "burials", "stakes"]
        self.options = ["open", "bury", "garlic", "close", "stop", "take garlic", "leave garlic", "give", "put"]
        actions = [(f"{option} {end}", option) for option in ["bury", "give", "put"] for end in ENDS]
        actions += [(option, option) for option in ["garlic", "close", "take garlic", "leave garlic", "stop"]]
        actions += [(f"open {grave}", "open") for grave in self.layout.names]
        self._names: Final = [name for name, _ in actions]
        self._options: Final = vec[i64]([self.options.index(option) for _, option in actions])

    def deal(self, rng: Rng) -> EngineState:
        """Lids and vampires have separate generators, so a rule about one does not change the other's deal."""
        yard = self._lay_lids(Rng(rng.seed()))
        vampires = self._vampires[:]
        Rng(rng.seed()).shuffle_vec(vampires)
        each = len(vampires) // self.seats
        players: list[DawnUnderPlayer] = []
        for seat in range(self.seats):
            row = face_down_row(vampires[seat * each : (seat + 1) * each])
            row.turn_up(self.face_up)
            players.append(DawnUnderPlayer(row, self.garlic, 0))
        left_out = vec[i64]([0] * COLOUR_COUNT)
        for index in range(self.seats * each, len(vampires)):
            left_out[vampires[index]] += 1
        supply = vec[i64]([self.vampires_per_colour] * COLOUR_COUNT)
        counters = SeatCounters(vec[i64]([0] * (self.seats * RECORD_WIDTH)), RECORD_WIDTH)
        return DawnUnderState(self, rng, yard, players, counters, History(None, 0), supply, left_out)

    def _lay_lids(self, rng: Rng) -> Graveyard:
        lids = self._lids[:]
        rng.shuffle_vec(lids)
        reserve = vec[i64]([0] * self.rats)
        for index in range(self.rats):
            grave = rng.below(len(lids))
            while lids[grave] == RAT:
                grave = rng.below(len(lids))
            reserve[index] = lids[grave]
            lids[grave] = RAT
        return empty_graveyard(lids, reserve)

    def restore(self, fields: Fields, rng: Rng) -> EngineState:
        return read_position(self, fields, rng)

    def action_name(self, action: i64) -> str:
        if not 0 <= action < len(self._names):
            raise ValueError(f"Dawn Under has no action {action}.")
        return self._names[action]

    def option_of(self, action: i64) -> i64:
        return i64(0) if action >= OPEN else self._options[action]

    def named_actions(self) -> list[str]:
        return list(self._names)

    def narrate(self, before: EngineState | None, action: i64, after: EngineState) -> list[str]:
        return narration.narrate(cast("DawnUnderState | None", before), action, cast(DawnUnderState, after))

    def narrate_for(self, seat: int, before: EngineState, action: i64, after: EngineState) -> list[str]:
        return self.narrate(before, action, after)


def _check_board(columns: int, rows: int, rats: int) -> None:
    graves = columns * rows
    board = f"board.columns = {columns} and board.rows = {rows} make {graves} graves"
    if graves % COLOUR_COUNT:
        raise InputError(f"{board}, which six colours cannot share equally. The number must divide by 6.")
    if rats > graves:
        raise InputError(f"{board}, too few for lids.rats = {rats}.")


def _of_each_colour(count: int) -> vec[i64]:
    return vec[i64]([colour for colour in range(COLOUR_COUNT) for _ in range(count)])
