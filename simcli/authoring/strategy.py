"""The base class of every player."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from simcli.engine.buffers import IntBuffer
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy
from simcli.engine.rng import Rng


class Strategy:
    """A way of playing. Subclass it, say in the docstring how it plays, and write `choose`.

    Each seat of each game gets a new instance, so it may remember things on `self`. The arguments of `__init__` are
    its parameters, as in `-p "bots.py:Hoarder(patience=5)"`. `__init__` need not call its parent's.
    """

    game: ClassVar[str | None] = None
    """The one game that it plays, by name, or None for any."""

    ranges: ClassVar[Mapping[str, tuple[float, float]]] = {}
    """The lowest and highest value of any of its numeric parameters."""

    meanings: ClassVar[Mapping[str, str]] = {}
    """What any of its parameters means, for `simcli list`."""

    slow: ClassVar[bool] = False
    """Whether it takes a good part of a second over a game. Its games are then handed out a few at a time."""

    looks_ahead: ClassVar[bool] = False
    """Whether it needs `view.sample`. It is then refused at once by a game that has no samples."""

    @functools.cached_property
    def rng(self) -> Rng:
        """This seat's own seeded generator, with the usual methods of `random.Random`."""
        return Rng()

    def choose(self, view: Any, legal: list[int]) -> Any:
        """Returns one of two or more `legal` numbers, its name, or its `view.action`. `view` is what the seat knows."""
        raise NotImplementedError(f"{type(self).__name__} needs a method choose(self, view, legal).")


@dataclass(frozen=True)
class Asked:
    """`view.question`: what a seat is asked in the middle of an action."""

    words: str  # as the rules gave them, such as "discard"
    text: str  # as a person reads it
    chosen: list[str]  # the names of what it has picked so far
    at_least: int
    up_to: int
    earlier: list[tuple[int, str]]  # the answers that it has given or heard in this action, each with its seat

    def as_data(self) -> dict[str, Any]:
        return {**vars(self), "earlier": [{"seat": seat + 1, "answer": name} for seat, name in self.earlier]}


@dataclass(frozen=True)
class Lesson:
    """Which learned player a strategy needs: the one in a `file`, or else one that is trained with this effort."""

    effort: str = "quick"
    seed: int = 0
    file: str = ""
    start: Any = None  # what the training starts from: as it was typed, and in a plan as a `Player`


class CompiledStrategy(Strategy):
    """A plain class, with a docstring and parameters, over a compiled policy. Subclasses may override `choose`."""

    player_file = b""  # if it has a `lesson`, a command puts the content of the learned player's file here

    def lesson(self) -> Lesson | None:
        return None

    def check_player_file(self, game: str) -> None:
        """Raises InputError if the file is damaged, or is for another game."""

    def policy(self, game: EngineGame) -> Policy:
        """The policy that plays this strategy, with these parameters, under the game's rules."""
        raise NotImplementedError

    def choose(self, view: Any, legal: list[int]) -> Any:
        if getattr(self, "_policy_game", None) is not view.game:
            self._policy, self._policy_game = self.policy(view.game), view.game
        self._policy.rng = self.rng
        actions = IntBuffer()
        for action in legal:
            actions.add(action)
        return self._policy.choose(view, actions)
