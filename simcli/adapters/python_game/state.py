# compiled by mypyc
"""The engine's state and view, over the table of a game in plain Python."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from simcli.adapters.python_game import determinization, narration, own_actions
from simcli.adapters.python_game.action_table import LegalActions
from simcli.adapters.python_game.asking import samples
from simcli.adapters.python_game.asking.asker import DivergedError
from simcli.adapters.python_game.asking.pending import Call, Pending, stopped
from simcli.adapters.python_game.outcome import is_decided, names_every_seat, number_of, standings
from simcli.adapters.python_game.tables import History, copy_state
from simcli.adapters.python_game.view import PlainView
from simcli.authoring.tracking.copying import Memo, copied
from simcli.engine.about import Kind
from simcli.engine.buffers import MISSING, FloatBuffer, IntBuffer
from simcli.engine.places import Token
from simcli.engine.rng import Rng
from simcli.engine.state import DRAW, LOSS, NOBODY, PLAYING, SCORED, UNFINISHED, WIN, EngineState
from simcli.engine.view import View

if TYPE_CHECKING:
    from simcli.adapters.python_game.game import PlainGame

_EMPTY: Final[list[int]] = []
_NO_ACTIONS: Final[list[Any]] = []
_NO_CHOICES: Final[dict[int, int]] = {}
_NOT_LISTED: Final[list[LegalActions | None]] = []
_NOT_REPEATED: Final = (
    "asked other questions when it was run again with the same answers. Keep all that changes on the state, and take "
    "all chance from it"
)


@final
class PlainState(EngineState):
    def __init__(self, game: PlainGame, user_state: Any) -> None:
        super().__init__(game, user_state.rng)
        self.plain: Final = game
        self.rule_caller: Final = game.rule_caller
        self.user_state = user_state
        self.pending: Pending | None = None  # an action that has stopped at a question
        self.has_failed = False  # it is a sample, on which the rest of such an action raised an error
        self.steps: i64 = 0  # answers to questions do not count
        self.opener: i64 = NOBODY  # the seat that moved first
        # While several seats choose at once. These are replaced and never changed, so that copies share them.
        self.waiting = _EMPTY
        self.chosen = _NO_CHOICES
        self.history: History | None = None
        self._standings = _EMPTY
        self._legal_by_seat = _NOT_LISTED  # by seat, for the table as it stands
        self._own_actions: list[Any] = _NO_ACTIONS  # those of `_own_legal`, as its seat sees them
        self._own_legal: LegalActions | None = None
        self.around_change: Any = None  # makes a context manager in which the rules carry out the next action

    def begin(self) -> None:
        """Reads from the table whether the game has ended, or else who moves."""
        user_state, game = self.user_state, self.plain
        out: tuple[int, ...] = user_state._out
        if out:
            ranks: tuple[int, ...] = user_state._out_ranks
            user_state._out_ranks = ranks + (len(ranks),) * (len(out) - len(ranks))
        round_number = self.rule_caller.whole(user_state.round, "state.round", 1, 1 << 40)
        if user_state._result is not None or (out and self._is_decided(out)):
            # If the last turn of a round ends the game, the next round has not been played.
            self.round = self.round if self.steps else round_number
            self._end(self._outcome())
        elif round_number > game.max_rounds or self.steps >= game.max_actions:
            self._end(UNFINISHED)
        else:
            self.round = round_number
            if self.pending is None:
                self._find_mover(out)
            else:
                self.seat = self.pending.questions[self.pending.left[0]].seat

    def _is_decided(self, out: tuple[int, ...]) -> bool:
        if self.plain.declares_one_side:
            return len(out) == self.game.seats
        return is_decided(self.rule_caller, self.user_state)

    def _outcome(self) -> i64:
        result, one_side = self.user_state._result, self.plain.declares_one_side
        if result is None:  # seats were put out
            return i64(LOSS) if one_side else i64(WIN) if self.user_state.everyone else i64(DRAW)
        if result[1]:
            return DRAW
        if result[0] is None and one_side:  # there is no rival whose score the table could beat
            return i64(SCORED) if self.plain.kind() is Kind.SCORED else i64(LOSS)
        return i64(LOSS) if result[0] == () else i64(WIN)

    def _end(self, ending: i64) -> None:
        self.finish(ending)
        self.pending = None
        result = self.user_state._result
        merits = [self.merit(seat) for seat in range(self.game.seats)]
        if ending == WIN and result is not None and result[0] is None and self.plain.is_direction_guessed():
            merits = self.scores()  # a guess never changes who wins
        self._standings = standings(self.rule_caller, self.user_state, merits)
        if self.plain.declares_one_side or ending == LOSS:
            self._standings = [0] * len(self._standings)
        if type(self.user_state.turn) is not int or not 0 <= self.user_state.turn < self.game.seats:
            self.user_state.turn = 0

    def _find_mover(self, out: tuple[int, ...]) -> None:
        turn, rule_caller = self.user_state.turn, self.rule_caller
        last: int = rule_caller.seats - 1
        if type(turn) is int or not (type(turn) is list or hasattr(turn, "__iter__")):
            self.seat = rule_caller.whole(turn, "state.turn", 0, last)
            self.waiting = _EMPTY
            if out and turn in out:
                complaint = "gave the turn to a seat that is out. Call state.next_turn() afterwards"
                raise rule_caller.error("apply", complaint)
        else:
            seats = [rule_caller.whole(seat, "each seat of state.turn", 0, last) for seat in turn]
            self.user_state.turn = seats
            chosen = self.chosen
            self.waiting = [at for at in range(last + 1) if at in seats and at not in out and at not in chosen]
            if not self.waiting:
                raise rule_caller.error("resolve", "left the turn with no seat that is still to choose")
            self.seat = self.waiting[0]

    def legal_for(self, seat: i64) -> LegalActions:
        if not self._legal_by_seat:
            self._legal_by_seat = [None] * int(self.rule_caller.seats)
        legal = self._legal_by_seat[seat]
        if legal is None and self.pending is not None:
            legal = self._legal_by_seat[seat] = self.pending.menu(self.rule_caller, seat)
        elif legal is None:
            legal = self._legal_by_seat[seat] = self.rule_caller.legal_for(self.user_state, seat)
        return legal

    def set_legal(self, seat: i64, legal: LegalActions | None) -> None:
        """Replaces what a seat may do in this position. With None, the rules are asked again."""
        self.legal_for(seat)
        self._legal_by_seat[seat] = legal

    def list_actions(self, legal: IntBuffer) -> None:
        for entry in self.legal_for(self.seat).entries:
            legal.add(entry.number)

    def offered_anew(self) -> LegalActions:
        """What the rules offer the seat to move, if something has been changed behind their back."""
        if self.pending is not None:
            return self.legal_for(self.seat)
        return self.rule_caller.legal_for(self.user_state, self.seat)

    def is_asked(self) -> bool:
        return self.pending is not None

    def step(self, action: i64) -> None:
        seat, pending = self.seat, self.pending
        self.game.actions_applied += 1
        if pending is not None:
            self.history = History(seat, action, self.history)
            self._answer(pending, action)
            return
        if len(self.waiting) > 1:
            self._count(action)
            self.chosen = {**self.chosen, int(seat): int(action)}
            self.waiting = self.waiting[1:]
            self.seat = self.waiting[0]
            return
        around, self.around_change = self.around_change, None
        if around is None:
            self._carry_out(action, None)
        else:
            with around():
                self._carry_out(action, around)

    def _count(self, action: i64) -> None:
        if self.steps == 0 and not self.waiting:
            self.opener = self.seat
        self.steps += 1
        self.history = History(self.seat, action, self.history)

    def _carry_out(self, action: i64, around: Any) -> None:
        rule_caller, table, argument = self.rule_caller, self.user_state, self.legal_for(self.seat).action(action)
        if self.waiting:
            choices = {each: self.legal_for(each).action(number) for each, number in self.chosen.items()}
            argument = dict(sorted([*choices.items(), (int(self.seat), argument)], key=operator.itemgetter(0)))
        if rule_caller.asks:
            memo, rng = Memo(), self.rng.copy()
            rng.drawn = self.rng.drawn
            start = self.with_user_state(copy_state(table, rng, memo))
            call = Call(start, action, copied(argument, memo), around)
            self._count(action)
            asker = call.run(table, argument, [])
            self.pending = stopped(call, asker, table) if asker.open else None
        elif self.waiting:
            self._count(action)
            rule_caller.resolve(table, argument)
        else:
            self._count(action)
            rule_caller.apply(table, self.seat, argument)
        self.chosen, self.waiting, self._legal_by_seat = _NO_CHOICES, _EMPTY, _NOT_LISTED
        self.begin()

    def _answer(self, pending: Pending, action: i64) -> None:
        self.pending = pending = pending.after(action, self.rng.state)
        self._legal_by_seat = _NOT_LISTED
        if pending.left:
            self.seat = pending.questions[pending.left[0]].seat
            return
        try:
            self.user_state, asker = pending.call.run_again(self.rng, pending.answered(self.rng.state))
        except Exception as error:
            if pending.is_sample:  # the rules may hold a card in a variable that this sample has put elsewhere
                self.has_failed = True
                self.stop()
                return
            if not isinstance(error, DivergedError):
                raise
            raise self.rule_caller.error("apply", _NOT_REPEATED) from None
        self.pending = pending.then(asker, self.user_state) if asker.open else None
        for seat, card, count in () if asker.open else pending.gifts:
            self.receive(seat, card, count)
        self.begin()

    def stop(self) -> None:
        self._end(UNFINISHED)

    def sealed(self) -> i64:
        pending = self.pending
        if pending is None:
            return len(self.chosen)
        return len([at for at in range(len(pending.questions)) if at not in pending.left])

    def copy(self, rng: Rng) -> EngineState:
        """A search makes many copies of one state, so the menus that each would need are made first, and shared."""
        if self.ending == PLAYING:
            in_step = rng.state == self.rng.state
            self.legal_for(self.seat)
            for seat in self.waiting:
                self.legal_for(seat)
            if in_step:  # `actions` may have rolled a die
                rng.state = self.rng.state
        clone = self.with_user_state(copy_state(self.user_state, rng, Memo()))
        clone._legal_by_seat = [
            legal if legal is not None and legal.shareable else None for legal in self._legal_by_seat
        ]
        return clone

    def with_user_state(self, user_state: Any) -> PlainState:
        """This state, with another table."""
        clone = PlainState(self.plain, user_state)
        clone.seat, clone.round, clone.ending, clone.handicaps = self.seat, self.round, self.ending, self.handicaps
        clone.steps, clone.opener, clone._standings = self.steps, self.opener, self._standings
        clone.waiting, clone.chosen, clone.history = self.waiting, self.chosen, self.history
        clone.pending = self.pending
        return clone

    def imagined(self, seat: i64, seed: i64) -> PlainState:
        """A sample of what the seat to move knows, on which its actions can be `tried`."""
        memo, rng, legal = Memo(), Rng(seed), self.legal_for(seat)
        table = copy_state(self.user_state, rng, memo)
        determinization.resample_unseen(memo, seat, table, rng)
        sample = self.with_user_state(table)
        if self.pending is not None:
            samples.take_up(self, sample, seat)
            return sample
        sample._legal_by_seat = [legal if at == seat and legal.shareable else None for at in range(self.game.seats)]
        return sample

    def tried(self, action: i64, follows_piles: bool = False) -> PlainState:
        """A copy after an action, only to be looked at: it does not follow what each seat has seen."""
        if self.rule_caller.asks:
            later = self.with_user_state(copy_state(self.user_state, self.rng.copy(), Memo()))
            later.step(action)
            return later
        memo, own = Memo(), self.legal_for(self.seat).action(action)
        after = self.with_user_state(copy_state(self.user_state, self.rng.copy(), memo))
        after.steps += 1
        after.user_state._has_piles = follows_piles
        try:
            self.rule_caller.apply(after.user_state, self.seat, copied(own, memo), False)
        except AttributeError:  # the rules have put a plain list in a pile's place, and then used it as a pile
            if follows_piles:
                raise
            return self.tried(action, True)
        after.begin()
        return after

    def receive(self, seat: i64, card: i64, count: i64) -> None:
        if self.pending is not None:
            self.pending = self.pending.copy()
            self.pending.gifts += ((int(seat), int(card), int(count)),)
            return
        self.rule_caller.begin_change(self.user_state, False)
        self.plain.resources.give(self.user_state, seat, self.game.cards[card], count)
        self.rule_caller.end_change(self.user_state, "give")
        self._legal_by_seat = _NOT_LISTED

    def score(self, seat: i64) -> float:
        return self.rule_caller.score(self.user_state, seat)

    def standing(self, seat: i64) -> float:
        return self.merit(seat) if self.ending == PLAYING else float(self._standings[seat])

    def win_share(self, seat: i64) -> float:
        """Each seat of a cooperative game gets the whole win."""
        share = super().win_share(seat)
        if 0 < share < 1 and (self.plain.declares_one_side or self.is_won_together()):
            return 1.0 if self.plain.kind().one_side else share
        return share

    def is_won_together(self) -> bool:
        return self.ending == WIN and names_every_seat(self.rule_caller, self.user_state)

    def return_of(self, seat: i64) -> float:
        if self.plain.plays_for_score():
            return sum([self.merit(each) for each in range(self.game.seats)]) / float(self.game.seats)
        return super().return_of(seat)

    def reason(self) -> str:
        return "" if self.user_state._result is None else str(self.user_state._result[2])

    def in_play(self, seat: i64) -> bool:
        out: tuple[int, ...] = self.user_state._out
        return not out or seat not in out

    def role_of(self, seat: i64) -> i64:
        return self.rule_caller.role_of(self.user_state, seat)

    def team_of(self, seat: i64) -> i64:
        return self.rule_caller.team_of(self.user_state, seat)

    def action_name(self, action: Any) -> str:
        if self.ending == PLAYING:
            self.legal_for(self.seat)  # in a new process, names are known once they have been on offer
        return self.game.action_name(operator.index(action))

    def own_action(self, seat: i64, action: int) -> Any:
        if seat == self.seat or int(seat) in self.waiting or self.pending is not None:
            legal = self.legal_for(seat)
            for at, entry in enumerate(legal.entries):
                if int(entry.number) == action:
                    return self._as_seen(legal, seat)[at]
        raise ValueError(f"{action} is not one of the numbers in `legal`: view.action knows only what is on offer now.")

    def name_if_own(self, choice: Any) -> Any:
        if type(choice) is str:
            return choice
        legal = self.legal_for(self.seat)
        at: int = own_actions.index_of(choice, self._as_seen(legal, self.seat))
        return choice if at < 0 else self.game.action_name(legal.entries[at].number)

    def _as_seen(self, legal: LegalActions, seat: i64) -> list[Any]:
        if legal is not self._own_legal:
            self._own_actions = legal.actions
            if not all(map(own_actions.is_plain, legal.actions)):
                memo = Memo()
                copy_state(self.user_state, Rng(), memo)
                self._own_actions = own_actions.as_seen(legal, self.plain.action_table, memo, seat)
            self._own_legal = legal
        return self._own_actions

    def data(self) -> dict[str, Any]:
        return self.plain.positions.write(self, self.user_state, None)

    def view_of(self, seat: i64) -> View:
        return PlainView(self, seat)

    def picture(self) -> str:
        return narration.picture(self)

    def tokens(self) -> list[Token]:
        return [] if self.plain.board is None else self.plain.board.tokens(self.user_state)

    def mark_places(self, seats: IntBuffer) -> None:
        if self.plain.board is not None:
            self.plain.board.mark(self.user_state, seats)

    def measure_game(self, row: FloatBuffer) -> None:
        row.add(MISSING if self.opener == NOBODY else float(self.opener + 1))

    def measure_seat(self, seat: i64, row: FloatBuffer) -> None:
        for name in self.plain.resources.measured:
            row.add(number_of(self.rule_caller, self.user_state, name, seat))

    def measure_round(self, seat: i64, row: FloatBuffer) -> None:
        row.add(self.score(seat))
        self.measure_seat(seat, row)
