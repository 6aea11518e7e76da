"""Which purchases are never worth making, and at what price would they be?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wildcard import bans, repair, verdicts
from wildcard.figure import Figure
from wildcard.lab import Lab, Stage, settings
from wildcard.rulebook import PRESETS, Price, falling_prices, price_of, price_words, repriced, rules_of

CHECK_GAMES = 9_600
STEP_GAMES = 4_800


@dataclass(frozen=True)
class Diagnosis:
    """What `balance` says of each purchase."""

    dead: list[str]
    unclear: list[str]

    @classmethod
    def read(cls, stage: Stage) -> Diagnosis:
        dead, unclear = (
            [claim["subject"].removeprefix("buy ") for claim in stage.data[name] if claim["kind"] == "dead_option"]
            for name in ("findings", "inconclusive")
        )
        return cls(sorted(dead), sorted(unclear))


@dataclass(frozen=True)
class Step:
    price: Price
    gain: Figure  # from being allowed to buy it
    is_bought: bool
    is_worth: str


@dataclass(frozen=True)
class Ladder:
    listed: Price
    steps: list[Step]

    @property
    def answer(self) -> Step:
        return self.steps[verdicts.deciding_step([step.is_worth for step in self.steps])]

    @property
    def dearer_may_do(self) -> bool:
        return any(step.is_worth == verdicts.UNCLEAR for step in self.steps[: self.steps.index(self.answer)])


@dataclass(frozen=True)
class Purchases:
    diagnoses: dict[str, Diagnosis]  # by preset
    ladders: dict[tuple[str, str], Ladder]  # by preset and dead purchase

    def rows(self) -> Iterator[dict[str, Any]]:
        for (preset, item), ladder in self.ladders.items():
            named = {"rules": preset, "players": bans.PLAYER, "purchase": item}
            for step in ladder.steps:
                prices = {"listed_price": price_words(ladder.listed), "price": price_words(step.price)}
                yield {**named, **prices, **step.gain.columns(), "ever_bought": step.is_bought, "worth": step.is_worth}


def start_check(lab: Lab, preset: str) -> Stage:
    if preset == "balanced":
        return repair.start_balance(lab)
    return lab.start(f"purchases-{preset}", "balance", preset, "--check", "dead_option", *lab.games(CHECK_GAMES))


def ask(lab: Lab) -> Purchases:
    checks = {preset: start_check(lab, preset) for preset in PRESETS}
    diagnoses, ladders, trials = {}, {}, []
    for preset, stage in checks.items():
        rules, diagnoses[preset] = rules_of(preset), Diagnosis.read(stage)
        for item in diagnoses[preset].dead:
            ladder = ladders[preset, item] = Ladder(price_of(rules, item) or {}, [])
            for number, price in enumerate(falling_prices(item, ladder.listed), 1):
                options = [*settings(repriced(rules, item, price)), *lab.games(STEP_GAMES)]
                name = f"purchases-{preset}-{item}-{number}"
                trials.append((ladder, price, bans.start(lab, name, preset, item, options)))
    costs = [ban.cost() for _, _, ban in trials]
    for (ladder, price, ban), cost, worth in zip(trials, costs, verdicts.worth_buying(costs), strict=True):
        ladder.steps.append(Step(price, Figure.of(cost), ban.is_bought(), worth))
    return Purchases(diagnoses, ladders)
