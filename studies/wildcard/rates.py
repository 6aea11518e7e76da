"""Are the rates right, and what should they be?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wildcard import verdicts
from wildcard.figure import Figure
from wildcard.lab import Json, Lab, Stage, settings
from wildcard.rulebook import PRESETS, rules_of

LAND = {"metal": "quarry", "wood": "forest", "food": "farm"}
SWEPT = {"metal": (1, 2, 3, 4), "wood": (1, 2, 3, 4, 6), "food": (1, 2, 4, 6, 8)}
CARDS = ("--card", "food,wood,metal,gold")
VALUE_GAMES = 48_000
SWEEP_GAMES = 6_000


@dataclass(frozen=True)
class Rate:
    listed: float
    implied: Figure
    is_right: str
    advice: float | None


@dataclass(frozen=True)
class Shift:
    """The largest change in a win rate between two values of one rate."""

    who: str
    card: str
    between: tuple[float, float]
    change: Figure
    moves: str  # whether any win rate of its kind moves by enough to matter


@dataclass(frozen=True)
class Rates:
    rates: dict[str, dict[str, Rate]]  # by preset and card
    retried: dict[str, dict[str, Rate]]  # with the advised rates in force, where they differ from the listed ones
    sweeps: dict[str, dict[str, Json]]

    def change_helps(self, preset: str) -> bool:
        """False if the advised rates, once played, leave as many rates off as the listed ones."""
        off = [
            sum(rate.is_right == verdicts.NO for rate in each.get(preset, {}).values())
            for each in (self.retried, self.rates)
        ]
        return preset not in self.retried or off[0] < off[1]

    def shift(self, preset: str, kind: str) -> Shift:
        """Of the `hands` or of a `seat`."""
        effects = [
            (card, effect)
            for card, sweep in self.sweeps[preset].items()
            for effect in sweep["effects"]
            if effect["measure"].startswith(kind) and effect["measure"].endswith(" win_rate")
        ]
        moves = verdicts.some(verdicts.moves(effect) for _, effect in effects)
        card, most = max(effects, key=lambda each: (each[1]["verdict"] == "moves", abs(each[1]["change"] or 0)))
        between = most["from"][key(card)], most["to"][key(card)]
        return Shift(most["measure"].removesuffix(" win_rate"), card, between, Figure.read(most, "change"), moves)

    def curve(self, preset: str, card: str) -> dict[float, Figure]:
        """By rate, the win rate of hands that were dealt the land which makes this card."""
        return {
            cell["rules"][key(card)]: Figure.read(group, "win_rate")
            for cell in self.sweeps[preset][card]["cells"]
            for group in cell["groups"]
            if group["group"] == f"hands with a {LAND[card]}"
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        for suffix, presets in (("", self.rates), (" with the round numbers", self.retried)):
            for preset, rates in presets.items():
                for card, rate in rates.items():
                    named = {"rules": preset + suffix, "players": "mix", "card": card, "listed": rate.listed}
                    yield {**named, **rate.implied.columns(), "right": rate.is_right, "in_round_numbers": rate.advice}

    def sweep_rows(self) -> Iterator[dict[str, Any]]:
        for preset, sweeps in self.sweeps.items():
            for card in sweeps:
                for rate, wins in self.curve(preset, card).items():
                    named = {"rules": preset, "players": "mix", "card": card, "per_gold": rate}
                    yield {**named, "measure": f"win rate of hands with a {LAND[card]}", **wins.columns()}


def key(card: str) -> str:
    return f"trade.{card}_per_gold"


def read(stage: Stage) -> dict[str, Rate]:
    rates = {rate["card"]: rate for rate in stage.data["rates"]}
    return {
        card: Rate(
            rate["listed"], Figure.read(rate, "implied"), verdicts.rate_is_right(rate), verdicts.round_rate(rate)
        )
        for card in LAND
        for rate in [rates[card]]
    }


def ask(lab: Lab) -> Rates:
    games = lab.games(VALUE_GAMES)
    values = {preset: lab.start(f"rates-{preset}", "value", preset, *CARDS, *games) for preset in PRESETS}
    sweeps = {preset: {card: _sweep(lab, preset, card) for card in LAND} for preset in PRESETS}
    rates = {preset: read(stage) for preset, stage in values.items()}
    # A card is worth partly what Nature gives for it, so new rates are valued again, on other deals.
    again = {}
    for preset, own in rates.items():
        if advised := {key(card): rate.advice for card, rate in own.items() if rate.advice not in (None, rate.listed)}:
            options = (*settings(advised), *CARDS, *games, "--seed", "1")
            again[preset] = lab.start(f"rates-{preset}-advised", "value", preset, *options)
    return Rates(
        rates,
        {preset: read(stage) for preset, stage in again.items()},
        {preset: {card: stage.data for card, stage in own.items()} for preset, own in sweeps.items()},
    )


def _sweep(lab: Lab, preset: str, card: str) -> Stage:
    values = ",".join(f"{value:g}" for value in sorted({*SWEPT[card], rules_of(preset)[key(card)]}))
    options = ("--vary", f"{key(card)}={values}", *lab.games(SWEEP_GAMES))
    return lab.start(f"rates-{preset}-{card}", "sweep", preset, *options)
