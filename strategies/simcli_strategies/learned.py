"""The player that learns a game by playing it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from simcli.authoring.strategy import CompiledStrategy, Lesson
from simcli.engine.game import EngineGame
from simcli.engine.policy import Policy
from simcli.errors import InputError
from simcli.inputs import names

if TYPE_CHECKING:
    from simcli.learning.player_file import SavedPlayer

EFFORTS = ("quick", "normal", "thorough")


@dataclass
class Learned(CompiledStrategy):
    """Learns the game by playing against itself, from the rules alone. Its training is kept for the next command."""

    meanings: ClassVar = {
        "effort": "quick, normal or thorough: about 1, 5 or 20 minutes of training",
        "seed": "another seed gives another training",
    }

    effort: str = "quick"
    seed: int = 0

    def __post_init__(self) -> None:
        self.effort = names.pick(self.effort, EFFORTS, "effort")
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")

    def lesson(self) -> Lesson:
        return Lesson(self.effort, self.seed)

    def check_player_file(self, game: str) -> None:
        saved_player(self.player_file, game)

    def policy(self, game: EngineGame) -> Policy:
        return saved_player(self.player_file, game.about.name).policy()


def saved_player(content: bytes, game: str) -> SavedPlayer:
    from simcli.learning.player_file import unpack  # late, since it needs NumPy

    if not content:
        raise InputError("A learned player is trained by the command that it is named in. Name it there with -p.")
    saved = unpack(content)
    if names.fold(saved.info.game) != names.fold(game):
        raise InputError(f"It was trained for the game {saved.info.game}, not {game}.")
    return saved
