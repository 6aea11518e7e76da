"""Reads a Dawn Under position, from a full snapshot or from its pieces alone, and refuses an impossible one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.engine.seat_counters import SeatCounters
from simcli.engine.state import OUTCOMES, UNFINISHED, WIN
from simcli.errors import InputError
from simcli.games.dawn_under import events
from simcli.games.dawn_under.components import DawnUnderPlayer, VampireRow, face_down_row
from simcli.games.dawn_under.constants import (
    BURYING,
    CLOSING,
    COLOUR_COUNT,
    COLOURS,
    EMPTY,
    GARLIC,
    GIVING,
    LEFT,
    LIDS,
    NEW_LID,
    NONE,
    PHASES,
    PUTTING,
    RAT,
    RECLAIMING,
    RECORD,
    RIGHT,
    UNKNOWN_LID,
    UNSEEN,
    VAMPIRE,
    note_of,
)
from simcli.games.dawn_under.graveyard import Graveyard, empty_graveyard
from simcli.games.dawn_under.history import BURIED, HANDED, History, event_kind, event_note, event_place, event_turn
from simcli.games.dawn_under.state import DawnUnderState
from simcli.inputs import names, values
from simcli.inputs.fields import Fields, as_list, index_of

if TYPE_CHECKING:
    from simcli.games.dawn_under.game import DawnUnder

MAX_COUNT = 10**9


def read_position(game: DawnUnder, fields: Fields, rng: Rng) -> DawnUnderState:
    yard, players, counters = _graveyard(game, fields), _players(game, fields), _counters(game, fields)
    extra = Fields(fields.get("extra_vampires", {}), "the position's extra vampires").counts(COLOURS, 100_000)
    supply = vec[i64]([game.vampires_per_colour + count for count in extra])
    state = DawnUnderState(game, rng, yard, players, counters, History(None, 0), supply, vec[i64]([0] * COLOUR_COUNT))
    state.seat = state.opener = state.turn_seat = fields.whole("turn", 1, game.seats) - 1
    state.first_seat = fields.whole("first_seat", 1, game.seats, state.turn_seat + 1) - 1
    state.turn = fields.whole("turn_number", 1, MAX_COUNT, 1)
    if state.turn > game.max_turns:
        raise InputError(f"The position is in turn {state.turn:,}, but game.max_turns is {game.max_turns:,}.")
    state.round = fields.whole("round", 1, state.turn, (state.turn - 1) // game.seats + 1)
    _read_events(state, fields)
    if fields.has("plague"):
        _read_plague(state, Fields(fields.get("plague"), "the position's plague"))
    if fields.has("open"):
        _read_open_grave(state, Fields(fields.get("open"), "the position's open grave"))
    _count_vampires(state)
    if fields.has("outcome"):
        _read_outcome(state, fields)
    return state


# The pieces.


def _graveyard(game: DawnUnder, fields: Fields) -> Graveyard:
    graves = game.layout.graves
    lids = [index_of(lid, LIDS[:UNKNOWN_LID], "lid") for lid in fields.items("lids", graves)]
    reserve = [index_of(lid, COLOURS, "lid in the reserve:") for lid in fields.items("reserve")]
    if lids.count(RAT) != len(reserve):
        rats = names.counted(lids.count(RAT), "rat lid")
        raise InputError(f"The position has {rats}, so its reserve must have as many lids, not {len(reserve)}.")
    if len(reserve) > game.rats:
        raise InputError(f"The position has {names.counted(len(reserve), 'rat lid')}, but lids.rats is {game.rats}.")
    for colour, name in enumerate(COLOURS):
        if (count := lids.count(colour) + reserve.count(colour)) != game.lids_per_colour:
            found = names.counted(count, f"{name} lid")
            raise InputError(f"The position has {found} on the board and in the reserve, not {game.lids_per_colour}.")
    yard = empty_graveyard(vec[i64](lids), vec[i64](reserve[::-1]))
    for grave, content in enumerate(fields.items("graves", graves)):
        if content is not None:
            if lids[grave] == RAT:
                raise InputError(f"The grave {game.layout.names[grave]} has a rat lid, so it must be empty.")
            yard.fill(grave, _content(content, game.layout.names[grave], game.seats))
    return yard


def _content(content: object, grave: str, seats: int) -> int:
    if isinstance(content, str) and names.fold(content) == "vampire":
        return VAMPIRE
    try:
        return GARLIC + values.to_whole(content, "", 1, seats) - 1
    except InputError:
        allowed = f"null, 'vampire', or a seat from 1 to {seats} for its garlic"
        raise InputError(f"The grave {grave} must hold {allowed}, not {values.shown(content)}.") from None


def _players(game: DawnUnder, fields: Fields) -> list[DawnUnderPlayer]:
    seats = game.seats
    rows, face_up = fields.items("rows", seats), fields.items("face_up", seats, [[0, 0]] * seats)
    garlic = fields.wholes("garlic", seats, 0, MAX_COUNT)
    stakes = fields.wholes("stakes", seats, 0, game.stakes_limit - 1)
    players = []
    for seat in range(seats):
        row = _row(rows[seat], face_up[seat], f"seat {seat + 1}")
        row.turn_up(game.face_up)
        players.append(DawnUnderPlayer(row, garlic[seat], stakes[seat]))
    return players


def _row(colours: object, face_up: object, whose: str) -> VampireRow:
    listed = as_list(colours, f"The row of {whose}")
    row = face_down_row(vec[i64]([index_of(colour, COLOURS, f"vampire of {whose}:") for colour in listed]))
    what = f"'face_up' of {whose}"
    ends = [values.to_whole(count, f"Each of {what}", 0, len(listed)) for count in as_list(face_up, what)]
    if len(ends) != 2:
        raise InputError(f"{what} must have 2 entries, for the left end and the right.")
    row.hidden_from, row.hidden = ends[LEFT], max(0, row.size - sum(ends))
    return row


def _counters(game: DawnUnder, fields: Fields) -> SeatCounters:
    counts: list[int] = []
    for seat, record in enumerate(fields.items("record", game.seats, [{}] * game.seats), 1):
        counts += Fields(record, f"the record of seat {seat}").counts(RECORD, MAX_COUNT)
    return SeatCounters(vec[i64](counts), len(RECORD))


def _count_vampires(state: DawnUnderState) -> None:
    for colour, count in enumerate(state.vampires_in_play()):
        if count > state.supply[colour]:
            raise InputError(
                f"The position has {count} {COLOURS[colour]} vampires, but only {state.supply[colour]} exist. "
                "A buried one has the colour of its lid."
            )
        state.left_out[colour] = state.supply[colour] - count


# What was shown, and what is going on.


def _read_events(state: DawnUnderState, fields: Fields) -> None:
    game, yard, turn = state.dawn_under, state.yard, 1
    for text in fields.items("events", None, []):
        event = events.from_text(text, game)
        if not turn <= event_turn(event) <= state.turn:
            raise InputError(f"The event '{text}' is out of order, or later than the position's 'turn_number'.")
        turn, kind = event_turn(event), event_kind(event)
        state.history.add(event)
        if kind != HANDED:
            yard.notes[event_place(event)] = event_note(event)
        if kind in (BURIED, HANDED):
            state.last_move = turn
    for grave, note in enumerate(yard.notes):
        truth = note_of(yard.lids[grave], yard.contents[grave])
        if note not in (UNSEEN, truth) and not (note == NEW_LID and truth < RAT):
            raise InputError(f"The grave {game.layout.names[grave]} is not as the position's events last showed it.")


def _shown_grave(state: DawnUnderState, name: object) -> int:
    grave = state.dawn_under.layout.number(name)
    if state.yard.notes[grave] in (UNSEEN, NEW_LID):
        raise InputError(f"The grave {name} is open in the position, but none of its events shows the lid.")
    return grave


def _read_plague(state: DawnUnderState, fields: Fields) -> None:
    layout, seats = state.dawn_under.layout, state.game.seats
    rat = _shown_grave(state, fields.get("rat"))
    if state.yard.lids[rat] != RAT:
        raise InputError(f"The position has a plague around {layout.names[rat]}, which has no rat lid.")
    state.set_plague(rat, fields.whole("finder", 1, seats) - 1)
    state.seat = state.opener = fields.whole("go", 1, seats) - 1
    for name in fields.items("opened", None, []):
        grave = _shown_grave(state, name)
        if grave not in layout.neighbours(rat) or state.yard.lids[grave] == RAT:
            raise InputError(f"The grave {name} cannot be open in a plague around {layout.names[rat]}.")
        state.mark_opened(grave)
    fields.finish()


def _read_open_grave(state: DawnUnderState, fields: Fields) -> None:
    layout = state.dawn_under.layout
    state.grave = grave = _shown_grave(state, fields.get("grave"))
    state.phase = phase = BURYING + fields.choice("phase", PHASES[BURYING:])
    lid, content, row = state.yard.lids[grave], state.yard.contents[grave], state.players[state.opener].row
    if content == EMPTY:
        possible = [] if lid == RAT else [BURYING if lid in (row.shown(LEFT, 0), row.shown(RIGHT, 0)) else CLOSING]
    else:
        possible = [GIVING, PUTTING] if content == VAMPIRE else [GIVING, PUTTING, RECLAIMING]
    if phase not in possible:
        raise InputError(f"Opening {layout.names[grave]} cannot lead to the phase '{PHASES[phase]}' in this position.")
    if state.rat != NONE:
        if grave not in layout.neighbours(state.rat):
            raise InputError(f"The grave {layout.names[grave]} cannot be open in this plague.")
        state.mark_opened(grave)
    if phase == RECLAIMING:
        state.seat = content - GARLIC
    elif phase in (GIVING, PUTTING):
        _read_gift(state, fields)
    fields.finish()


def _read_gift(state: DawnUnderState, fields: Fields) -> None:
    seats = state.game.seats
    state.giver = fields.whole("giver", 1, seats) - 1
    others = [(state.opener + step) % seats for step in range(1, seats)]
    givers = others if state.everyone_gives() else [state.yard.contents[state.grave] - GARLIC]
    if state.giver not in givers:
        raise InputError(f"Seat {state.giver + 1} owes no gift in the position.")
    given = givers[: givers.index(state.giver) + (state.phase == PUTTING)]
    for seat, player in enumerate(state.players):
        if player.row.size == 0 and seat not in given:
            raise InputError(f"Seat {seat + 1} has no vampires, so the game ended before these gifts.")
    if state.phase == PUTTING:
        state.gift = fields.choice("gift", COLOURS)
    else:
        state.seat = state.giver


def _read_outcome(state: DawnUnderState, fields: Fields) -> None:
    ending = fields.choice("outcome", OUTCOMES)
    if fields.has("open") or fields.has("plague"):
        raise InputError("The position has an outcome, so it can have no open grave and no plague.")
    if ending != (WIN if state.has_empty_row() else UNFINISHED):
        raise InputError(f"The outcome '{OUTCOMES[ending]}' does not fit the position's rows.")
    state.finish(ending)
