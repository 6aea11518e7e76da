# compiled by mypyc
"""What a Dawn Under player knows, which is the same for every seat."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, cast, final

from mypy_extensions import i64

from simcli.engine.features import Features
from simcli.engine.rng import Rng
from simcli.engine.state import EngineState
from simcli.engine.view import View
from simcli.games.dawn_under import narration
from simcli.games.dawn_under.components import DawnUnderPlayer
from simcli.games.dawn_under.constants import COLOURS, EMPTY, GARLIC, LEFT, NONE, OPEN, PHASES, RIGHT, VAMPIRE
from simcli.games.dawn_under.events import Event, unpack
from simcli.games.dawn_under.features import DawnUnderFeatures
from simcli.games.dawn_under.history import OPENED, event_kind
from simcli.games.dawn_under.sampling import deal_unseen
from simcli.games.dawn_under.snapshot import write_view

if TYPE_CHECKING:
    from simcli.games.dawn_under.game import DawnUnder
    from simcli.games.dawn_under.state import DawnUnderState


@final
class DawnUnderView(View):
    """Where a method's seat is optional, it defaults to the view's own."""

    def __init__(self, state: DawnUnderState, seat: i64) -> None:
        super().__init__(state, seat)
        self._play: Final = state
        self._features: DawnUnderFeatures | None = None

    def data(self) -> dict[str, Any]:
        return write_view(self._play)

    def determinize(self, rng: Rng) -> EngineState:
        copied = cast("DawnUnderState", self._play.clone_with(rng))
        deal_unseen(copied, rng)
        return copied

    def picture(self) -> str:
        return narration.picture(self._play, False)

    def steps_to(self, action: int) -> list[str]:
        return [f"open a grave in column {self.graves[action - OPEN][0]}"] if action >= OPEN else []

    def add_features(self, features: Features) -> None:
        self._reader().position(features)

    def add_action_features(self, action: i64, features: Features) -> None:
        self._reader().action(action, features)

    def _reader(self) -> DawnUnderFeatures:
        if self._features is None:
            self._features = DawnUnderFeatures(self)
        return self._features

    # What was shown.

    @property
    def event_count(self) -> i64:
        return self._play.history.count

    def events(self, start: int = 0) -> list[Event]:
        """All that was shown, oldest first, from event number `start` on. A negative one counts from the end."""
        return [unpack(event, self.graves) for event in self._since(start)]

    def openings(self, start: int = 0) -> list[Event]:
        """Those of `events(start)` in which a grave was opened."""
        return [unpack(event, self.graves) for event in self._since(start) if event_kind(event) == OPENED]

    def _since(self, start: int) -> list[int]:
        count: int = self.event_count
        return self._play.history.since(min(start, count) if start >= 0 else max(0, count + start))

    # The course of play.

    @property
    def phase(self) -> str:
        """`open`, `bury`, `close` (or lay garlic), `give`, `put` or `reclaim` (take or leave garlic)."""
        return PHASES[self._play.phase]

    @property
    def turn(self) -> i64:
        """The number of this turn, from 1."""
        return self._play.turn

    @property
    def quiet_turns(self) -> i64:
        """How many turns ago a vampire was last buried or given."""
        return self._play.turn - self._play.last_move

    @property
    def opener(self) -> i64:
        """Whose turn it is, or whose go in a plague. Any gifts go to this seat."""
        return self._play.opener

    @property
    def open_grave(self) -> str | None:
        """The grave that is being dealt with."""
        return None if self._play.grave == NONE else self.graves[self._play.grave]

    @property
    def plague(self) -> str | None:
        """The rat's grave, during a plague."""
        return None if self._play.rat == NONE else self.graves[self._play.rat]

    @property
    def gift(self) -> str | None:
        """The colour of the vampire that is to be put."""
        return None if self.gift_number == NONE else COLOURS[self.gift_number]

    # The board.

    @property
    def graves(self) -> tuple[str, ...]:
        return self._play.dawn_under.layout.names

    def neighbours(self, grave: str) -> list[str]:
        layout = self._play.dawn_under.layout
        return [layout.names[other] for other in layout.neighbours(layout.number(grave))]

    def openable(self) -> list[str]:
        """The graves that the seat to move may open now."""
        return [self.graves[action - OPEN] for action in self._play.legal_actions() if action >= OPEN]

    @property
    def rats(self) -> i64:
        """How many rat lids are on the board."""
        return self._play.yard.rats

    @property
    def buried(self) -> i64:
        """How many graves hold a vampire."""
        return self._play.yard.content_counts[VAMPIRE]

    # The players.

    def row(self, seat: int | None = None) -> list[str | None]:
        """Colours from left to right, with None for each vampire that lies face down."""
        row = self._player(seat).row
        return [COLOURS[row.colour(place)] if row.is_up(place) else None for place in range(row.size)]

    def ends(self, seat: int | None = None) -> list[str]:
        """The colours of the outermost vampires, left first: two, one or none."""
        row = self._player(seat).row
        return [COLOURS[row.outermost(end)] for end in [LEFT, RIGHT][: row.size]]

    def stakes(self, seat: int | None = None) -> int:
        return self._player(seat).stakes

    def garlic(self, seat: int | None = None) -> int:
        """Bundles in hand."""
        return self._player(seat).garlic

    def _player(self, seat: int | None) -> DawnUnderPlayer:
        return self._play.players[self.seat if seat is None else self._play.checked_seat(seat)]

    # The same in the numbers of `constants` and `history`, for compiled policies. None of these allocates.

    @property
    def dawn_under(self) -> DawnUnder:
        return self._play.dawn_under

    @property
    def phase_number(self) -> i64:
        return self._play.phase

    @property
    def in_plague(self) -> bool:
        return self._play.rat != NONE

    @property
    def open_note(self) -> i64:
        """The note of the grave that is being dealt with, or NONE."""
        return i64(NONE) if self._play.grave == NONE else self._play.yard.notes[self._play.grave]

    @property
    def gift_number(self) -> i64:
        return self._play.gift

    def packed_event(self, index: i64) -> i64:
        return self._play.history.at(index)

    def note(self, grave: i64) -> i64:
        """What all the events so far tell of a grave."""
        return self._play.yard.notes[grave]

    def vampires(self, seat: i64) -> i64:
        return self._play.players[seat].row.size

    def vampire_at(self, seat: i64, end: i64, depth: i64) -> i64:
        """The colour that shows `depth` places in from an end of a row, or NONE."""
        return self._play.players[seat].row.shown(end, depth)

    def outermost(self, seat: i64) -> tuple[i64, i64]:
        """The colours at the left and right ends of a row, or NONE twice."""
        row = self._play.players[seat].row
        return row.left, row.right

    def rivals_ends(self) -> i64:
        """Packed counts: `result >> 4 * colour & 15` is how many other seats have that colour at an end of a row."""
        counts = -self._play.players[self.seat].row.ends
        for player in self._play.players:
            counts += player.row.ends
        return counts

    @property
    def garlic_in_graves(self) -> i64:
        yard = self._play.yard
        return len(yard.lids) - yard.content_counts[EMPTY] - yard.content_counts[VAMPIRE]

    def garlic_in_graves_of(self, seat: i64) -> i64:
        return self._play.yard.content_counts[GARLIC + seat]
