# compiled by mypyc
"""Chooses whom to name as the Assassin or the Thief."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.citadels.bitsets import has, lowest
from simcli.games.citadels.constants import ARCHITECT, MAX_SEATS, NONE, ROLES
from simcli.games.citadels.game import Citadels
from simcli.games.citadels.piles import zeros
from simcli.games.citadels.view import CitadelsView
from simcli_strategies.citadels.drafting import LOWEST, Drafter
from simcli_strategies.citadels.rivals import Rivals
from simcli_strategies.citadels.style import Style

MAX_GUESSES: Final = MAX_SEATS * ROLES


@final
class Targeting:
    def __init__(self, game: Citadels, style: Style, rivals: Rivals, drafter: Drafter) -> None:
        self._game: Final = game
        self._style: Final = style
        self._rivals: Final = rivals
        self._drafter: Final = drafter
        # A guess is that some rival holds some character.
        self._guesses: i64 = 0
        self._seats: Final = zeros(MAX_GUESSES)
        self._characters: Final = zeros(MAX_GUESSES)
        self._chances: Final = vec[float]([0.0] * MAX_GUESSES)
        self._appeals: Final = vec[float]([0.0] * MAX_GUESSES)
        self._sums: Final = vec[float]([0.0] * ROLES)  # by seat or by character

    def victim(self, view: CitadelsView, named: i64, robbing: bool, rng: Rng) -> i64:
        """The best of a set of characters to kill or rob, or NONE if no rival can hold one."""
        named &= view.hidden_set() & ~view.character_set(view.seat)
        models_rivals = self._style.models_rivals
        if models_rivals:
            self._estimate_holders(view)
            self._sum_harm(view, robbing)
        best: i64 = NONE
        best_worth = LOWEST
        while named:
            character = lowest(named)
            named &= named - 1
            worth = self._sums[character] if models_rivals else self._general_appeal(view, character)
            worth *= 1.0 + (0.3 if models_rivals else 1.0) * rng.random()
            if worth > best_worth:
                best, best_worth = character, worth
        return best

    def _general_appeal(self, view: CitadelsView, character: i64) -> float:
        """How attractive a character is to the average rival, ignoring who could have drafted it."""
        earnings: i64 = 0
        if has(self._drafter.earners, character):
            for seat in range(self._game.seats):
                if seat != view.seat:
                    earnings += self._drafter.earnings(view, seat, character)
        return 2.0 + float(earnings) / self._rivals.count + (1.0 if character == ARCHITECT else 0.0)

    def _estimate_holders(self, view: CitadelsView) -> None:
        """Estimates the chance that each rival holds each character that the draft leaves open.

        A chance starts in proportion to `(1 + appeal) ** 3`. Iterative proportional fitting then makes each rival's
        chances sum to 1, and brings each character's towards at most 1.
        """
        guess: i64 = 0
        for seat in range(self._game.seats):
            suspects = i64(0) if seat == view.seat else view.suspect_set(seat)
            while suspects:
                character = lowest(suspects)
                suspects &= suspects - 1
                appeal = self._drafter.appeal(view, seat, character)
                odds = 1.0 + appeal
                self._seats[guess], self._characters[guess] = seat, character
                self._appeals[guess], self._chances[guess] = appeal, odds * odds * odds
                guess += 1
        self._guesses = guess
        self._normalize(self._seats, 0.0)
        for _pass in range(i64(2)):
            self._normalize(self._characters, 1.0)
            self._normalize(self._seats, 0.0)

    def _normalize(self, groups: vec[i64], above: float) -> None:
        """Makes each seat's or each character's chances add up to 1, if they add up to more than `above`."""
        sums, chances, guesses = self._cleared_sums(), self._chances, self._guesses
        for guess in range(guesses):
            sums[groups[guess]] += chances[guess]
        for guess in range(guesses):
            total = sums[groups[guess]]
            if total > above:
                chances[guess] /= total

    def _sum_harm(self, view: CitadelsView, robbing: bool) -> None:
        """Fills `_sums` with what it expects to gain by naming each character."""
        self._rivals.update(view)
        harms, turn = self._cleared_sums(), float(self._game.turn_gold) + self._style.haste
        for guess in range(self._guesses):
            seat, chance = self._seats[guess], max(0.0, self._chances[guess])
            threat = self._rivals.threat(seat)
            if robbing:
                harms[self._characters[guess]] += chance * (float(view.gold_of(seat)) + 0.01) * (1.0 + threat)
            else:
                harms[self._characters[guess]] += chance * threat * (turn + self._appeals[guess])

    def _cleared_sums(self) -> vec[float]:
        sums = self._sums
        for index in range(len(sums)):
            sums[index] = 0.0
        return sums
