"""Games between decks that a search has made up. They are not stored."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simcli.adapters.python_game.dealer import Counts, Dealer
from simcli.engine.match import Match
from simcli.engine.rng import derive
from simcli.errors import InputError
from simcli.running.local.worker import Task
from simcli.running.plan_player import PlanPlayer
from simcli.storage.chunk import Chunk
from simcli.storage.rows import Array

LAST_GAME = 1 << 40  # the numbers of its games start anywhere below this
NO_LEGAL_DECK = (
    "No legal deck could be built. Check the size, the copies and legal= of deck_lists, or make one of your own "
    "decks legal."
)


@dataclass(frozen=True)
class Belief:
    """What each copy of each card is thought to add to a deck, and how unsure that is."""

    card_of: Any  # by copy: the place of its card
    means: Array  # by copy
    card_errors: Array
    copy_errors: Array

    def deck(self, dealer: Dealer, rng: np.random.Generator | None = None) -> Counts:
        """The best deck; or with `rng`, the best if the cards were as good as one draw from these errors says."""
        merits = self.means
        if rng is not None:
            merits = merits + rng.normal(0, self.card_errors)[self.card_of] + rng.normal(0, self.copy_errors)
        if (found := dealer.best_legal(self.card_of[np.argsort(-merits, kind="stable")].tolist())) is None:
            raise InputError(NO_LEGAL_DECK)
        return found


@dataclass(frozen=True, kw_only=True)
class DeckTask(Task):
    """One deck takes each seat in turn, and the field fills the others.

    The `result` holds its deck and return by game.
    """

    deck: Counts | Belief  # from a belief, each game draws its own
    field: Sequence[tuple[Counts, float]]  # each with its share
    seed: int  # of its decks and its deals. The plan stays the same, so that a worker keeps it ready.
    is_pair: bool = False  # the deck takes every second seat. Its return is then its part of the two decks' means.

    def play_games(self, plan_player: PlanPlayer, count: int) -> Chunk:
        game: Any = plan_player.game
        dealer, seats, results = game.rule_caller.dealer, plan_player.plan.seats, []
        matches: list[Match] = []
        try:
            for number in range(self.first, self.first + count):
                rng = np.random.default_rng(derive(self.seed, number))
                own = self.deck.deck(dealer, rng) if isinstance(self.deck, Belief) else self.deck
                rivals = rng.choice(len(self.field), seats, p=[share for _, share in self.field])
                held = (np.arange(seats) + number) % (2 if self.is_pair else seats) == 0
                dealer.forced = [own if held[seat] else self.field[rivals[seat]][0] for seat in range(seats)]
                if (
                    chunk := plan_player.play(self.seed % LAST_GAME + number, 1, False, on_deal=matches.append)
                ).failure is not None:
                    return replace(chunk, first=self.first, count=0)
                won = np.array(matches.pop().state.returns())
                mine, theirs = won[held].mean(), won[~held].mean()
                results.append(
                    (own, float((mine / (mine + theirs) if mine + theirs else 0.5) if self.is_pair else mine))
                )
        finally:
            dealer.forced = ()
        return Chunk(self.first, count, result=results)

    def checked(self, plan_player: PlanPlayer, chunk: Chunk, seconds: float) -> Chunk:
        """What outlives a game is looked for in the stored games that follow."""
        return chunk
