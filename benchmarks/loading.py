"""Whether loading a game takes time in step with its card sheet and its rules file. `make bench` runs this."""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from tabulate import tabulate

import simcli

SIZES = (200, 2_000, 12_500)  # the last fills the limit of 50,000 keys
GAME = """
from simcli import Game


class Big(Game):
    sheet = "cards.csv"

    def setup(self, state):
        state.deck = state.shuffled(self.cards)
        state.hands = state.deal(state.deck, 3)

    def actions(self, state, seat):
        return [("play", card) for card in state.hands[seat]]

    def apply(self, state, seat, action):
        state.hands[seat].remove(action[1])
        state.scores[seat] += action[1].power
        state.next_turn()
        if not any(state.hands):
            state.finish()

    def give(self, state, seat, card):
        state.hands[seat][0] = card
"""


def write_game(folder: Path, cards: int) -> None:
    """A game, its sheet, and a rules file that changes a cell of every card."""
    rows = [f"Unit {at},{at % 7},{at % 5},{at % 3},{1 + at % 2}" for at in range(cards)]
    (folder / "big.py").write_text(GAME, encoding="utf-8")
    (folder / "cards.csv").write_text("\n".join(["name,cost,power,armour,count", *rows]), encoding="utf-8")
    (folder / "rules.toml").write_text(
        "\n".join(f"[card.unit_{at}]\ncost = 9" for at in range(cards)), encoding="utf-8"
    )


def seconds_to_load(cards: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        write_game(folder := Path(name), cards)
        started = time.perf_counter()
        simcli.load_game(folder / "big.py", rules=folder / "rules.toml")
        return time.perf_counter() - started


def main() -> None:
    seconds_to_load(SIZES[0])  # the first time also imports modules
    seconds = [seconds_to_load(cards) for cards in SIZES]
    per_card = [each / cards for each, cards in zip(seconds, SIZES, strict=True)]
    rows = zip(SIZES, seconds, [each / per_card[0] for each in per_card], strict=True)
    print(tabulate(rows, ["kinds of card", "seconds to load", "time per card, as a ratio"], floatfmt=".2f", intfmt=","))


if __name__ == "__main__":
    main()
