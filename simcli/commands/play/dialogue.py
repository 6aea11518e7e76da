"""Shows each person the game, and takes their moves, until it ends or they leave."""

from __future__ import annotations

import difflib
from collections.abc import Callable

from simcli.commands.play import menu
from simcli.commands.play.advice import Adviser
from simcli.commands.play.live_game import LiveGame
from simcli.commands.play.screen import Screen
from simcli.inputs import names
from simcli.report import numbers

HELP = (
    "Type a move's number or its name. Also: hint, undo, look (the table again), back (to the whole list), and quit "
    "or q, which keeps the game."
)
COMMANDS = ("hint", "undo", "look", "back", "help", "quit")
HINTS = 3


class Dialogue:
    def __init__(self, table: LiveGame, adviser: Adviser, screen: Screen, save: Callable[[], None]) -> None:
        self._table, self._adviser, self._screen, self._save = table, adviser, screen, save
        self._viewer: int | None = None  # the seat that has the keyboard
        self._explained: dict[int, set[str]] = {}  # by seat, the cards whose rows it has been shown

    def run(self) -> None:
        """Raises EOFError or KeyboardInterrupt if a person leaves before the end."""
        table = self._table
        self._screen.say(HELP + " Tab completes a name." * self._screen.is_terminal)
        while True:
            table.play_on()
            self._save()
            if table.state.is_over:
                self._look(table.people[0] if self._viewer is None else self._viewer)
                return
            if self._viewer != table.state.current_seat and len(table.people) > 1:
                self._screen.hand_over(table.state.current_seat)
            self._viewer = table.state.current_seat
            self._look(self._viewer)
            if (action := self._choose()) is not None:
                table.play(action)
                self._save()

    def _look(self, seat: int) -> None:
        view, news = self._table.state.view(seat), self._table.news(seat)
        self._screen.say("\n".join(["", *news, *[""] * bool(news)]))
        if self._screen.is_terminal and (coloured := view.coloured()):
            self._screen.show([coloured])
        else:
            self._screen.say(self._table.picture(seat))
        known = self._explained.setdefault(seat, set())
        new = [card for card in menu.cards_in_sight(view) if card not in known and menu.row_of(view, card)]
        if new and not self._table.state.is_over:
            self._screen.say("\n".join(["", "Cards:", *(f"  {card}{menu.row_of(view, card)}" for card in new)]))
        known.update(new)

    def _choose(self) -> int | None:
        """None if the position is to be shown again."""
        state, screen = self._table.state, self._screen
        view, legal = state.view(state.current_seat), state.legal_actions()
        by_name = {state.action_name(action): action for action in legal}
        listed, is_new = menu.choices(view, legal), True
        while True:
            if is_new:
                screen.say(f"\n{view.prompt()}" if view.prompt() else "")
                screen.show(menu.layout(view, listed, screen.width, by_name))
            typed, is_new = screen.ask(f"Seat {view.seat + 1}> ", [*by_name, *COMMANDS]), False
            labels = {each.label.rpartition(" (")[0]: each for each in listed if each.actions[1:]}
            numbered = dict(zip(menu.numbers(listed, by_name), listed, strict=True))
            if name := typed if typed in by_name else names.find(typed, by_name):
                return by_name[name]
            if typed.isdecimal() and len(typed) < 10 and int(typed) in numbered:
                choice = numbered[int(typed)]
            elif label := names.find(typed, labels):
                choice = labels[label]
            elif (command := names.find(typed, COMMANDS)) == "back":
                listed, is_new = menu.choices(view, legal), True
                continue
            elif self._obey(command, typed, [*by_name, *labels], sorted(numbered)):
                return None
            else:
                continue
            if not choice.actions[1:]:
                return choice.actions[0]
            listed, is_new = menu.choices(view, choice.actions, choice.depth), True

    def _obey(self, command: str | None, typed: str, known: list[str], on_offer: list[int]) -> bool:
        """Returns whether to show the position again."""
        if command == "quit" or typed in ("q", "Q"):
            raise EOFError
        if command == "look":
            self._explained.pop(self._table.state.current_seat, None)
            return True
        if command == "undo":
            if self._table.undo():
                self._screen.say("Your last decision is taken back.")
                return True
            self._screen.say("You have made no decision yet.")
        elif command == "hint":
            self._hint()
        elif command == "help" or typed in ("", "?"):
            self._screen.say(HELP)
        else:
            near = difflib.get_close_matches(typed, [*known, *COMMANDS], 1)
            guess = f" Did you mean '{near[0]}'?" if near and not typed.isdecimal() else ""
            which = f"from 1 to {len(on_offer)}" if on_offer == [*range(1, len(on_offer) + 1)] else "of the list"
            self._screen.say(f"'{typed}' is not on offer.{guess} Type a number {which}, a name, or help.")
        return False

    def _hint(self) -> None:
        state = self._table.state
        if why := state.game.why_no_samples:
            self._screen.say(f"This game can give no hints: {why.rstrip('.')}.")
            return
        is_scored = state.game.plays_for_score()
        adviser = self._adviser.players[state.current_seat].label
        lines = [f"Your {'expected score' if is_scored else 'chance of winning'}, if {adviser} plays on for you:"]
        for action, worth in list(self._adviser.hint(state).items())[:HINTS]:
            worth = worth.negated() if is_scored and state.game.lowest_wins() else worth
            lines.append(f"  {state.action_name(action)}: {numbers.with_interval(worth, '' if is_scored else '%')}")
        self._screen.say("\n".join(lines))
