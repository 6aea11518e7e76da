"""The game at which people sit: it plays the other seats, and can go back."""

from __future__ import annotations

from dataclasses import dataclass

from simcli.engine import places
from simcli.engine.state import EngineState, checked_action
from simcli.errors import PlayError
from simcli.plans.plan import Plan
from simcli.running.plan_player import PlanPlayer
from simcli.supervision import watchdog


@dataclass(frozen=True)
class Decision:
    """One of a person's."""

    number: int  # among all decisions of the game, from 1
    actions: int  # that were played before it
    state: EngineState
    action: int


class LiveGame:
    def __init__(self, plan: Plan, people: list[int]) -> None:
        self.people, self.players = people, PlanPlayer(plan)

    @property
    def state(self) -> EngineState:
        return self._match.state

    @property
    def decisions(self) -> int:
        return self._match.decisions

    def replay(self, actions: list[str]) -> None:
        """Starts again. The other seats are asked again too, so that one with a memory has it back."""
        self.actions: list[str] = []
        self.own: list[Decision] = []
        # By person, the actions since its last decision, each between the positions before and after it.
        self._recent: dict[int, list[tuple[EngineState, int, EngineState]]] = {seat: [] for seat in self.people}
        self._match = self.players.match_factory.set_up(1)
        self._match.reset_policies(self.players.match_factory.seed_of(1))
        for name in actions:
            if not self.is_persons_turn():
                self._decide()
            self.play(checked_action(self.state.game, name, self._match.legal))

    def is_persons_turn(self) -> bool:
        """Whether a person has a choice to make."""
        self.state.fill_legal(self._match.legal)
        return self.state.current_seat in self.people and self._match.legal.count > 1

    def play_on(self) -> None:
        """Up to a person's next decision, or the end."""
        while not self.state.is_over and not self.is_persons_turn():
            self.play(self._decide())

    def _decide(self) -> int:
        try:
            with watchdog.limited("One move"):
                return self._match.decide()
        except Exception as error:
            raise self._blamed(error) from error

    def play(self, action: int) -> None:
        before, name = self.state.clone(), self.state.action_name(action)
        if self.is_persons_turn():
            self._match.decisions += 1
            self.own.append(Decision(self.decisions, len(self.actions), before, action))
            self._recent[before.current_seat] = []
        try:
            with watchdog.limited("One move"):
                self._match.advance(action)
        except Exception as error:
            raise self._blamed(error) from error
        self.actions.append(name)
        after = self.state.clone()
        for recent in self._recent.values():
            recent.append((before, action, after))

    def news(self, seat: int) -> list[str]:
        """What a person is told of the actions since its last decision."""
        lines: list[str] = []
        try:
            for before, action, after in self._recent[seat]:
                with watchdog.limited("One move"):
                    lines += before.game.narrate_for(seat, before, action, after)
        except Exception as error:
            raise self._blamed(error) from error
        return lines

    def picture(self, seat: int) -> str:
        """On a board, it marks what has changed since the person's last decision."""
        text, board, recent = self.state.view(seat).picture(), self.state.game.place_map(), self._recent[seat]
        if board is None or not recent:
            return text
        _, _, after_own = recent[0]
        tokens, is_only_own = self.state.tokens(), after_own.tokens() == self.state.tokens()
        earlier = recent[0][0] if is_only_own or recent[0][0].current_seat != seat else after_own
        return text.replace(places.drawn(board, tokens), places.drawn(board, tokens, earlier.tokens()))

    def undo(self) -> bool:
        """Takes back the latest decision of the person who is to move. False if there is none."""
        mine = [each for each in self.own if each.state.current_seat == self.state.current_seat]
        if mine:
            self.replay(self.actions[: mine[-1].actions])
        return bool(mine)

    def _blamed(self, error: Exception) -> PlayError:
        return PlayError(self.players.blame.for_error(1, self._match.deciding_seat, error).message)
