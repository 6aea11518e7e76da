"""Which conclusions survive other values of what we had to assume?"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from wildcard import bans, purchases, rates, variants, verdicts
from wildcard.fairness import Deal
from wildcard.figure import Figure
from wildcard.lab import Lab, Stage, settings
from wildcard.rulebook import PRESETS, rules_of
from wildcard.table import Table

BASELINE = "As assumed"
GAMES = 7_200
DEAL_GAMES = 4_800
VALUE_GAMES = 24_000
BAN_GAMES = 2_400

Question = tuple[str, str]  # a preset, and what is asked of it


@dataclass(frozen=True)
class Answer:
    verdict: str
    figures: dict[str, Figure]
    players: str = "mix"
    because: tuple[str, ...] = ()


@dataclass(frozen=True)
class Assumptions:
    answers: dict[str, dict[Question, Answer]]  # by variant, the baseline first

    @property
    def baseline(self) -> dict[Question, Answer]:
        return self.answers[BASELINE]

    def survives(self, question: Question) -> str:
        others = [own[question].verdict for name, own in self.answers.items() if name != BASELINE]
        return verdicts.survives(self.baseline[question].verdict, others)

    def surviving(self, verdict: str) -> list[Question]:
        return [question for question in self.baseline if self.survives(question) == verdict]

    def overturns(self, variant: str, question: Question) -> bool:
        base, other = (self.answers[name][question].verdict for name in (BASELINE, variant))
        return verdicts.survives(base, [other]) == verdicts.NO

    def rows(self) -> Iterator[dict[str, Any]]:
        for variant, answers in self.answers.items():
            for (preset, question), answer in answers.items():
                named = {"assumption": variant, "rules": preset, "players": answer.players, "question": question}
                for measure, figure in answer.figures.items():
                    yield {**named, "answer": answer.verdict, "measure": measure, **figure.columns()}


def ask(lab: Lab) -> Assumptions:
    dead = purchases.Diagnosis.read(purchases.start_check(lab, "fair"))
    started = {}
    for name, variant in {BASELINE: lambda rules: {}, **variants.VARIANTS}.items():
        changes = {preset: variants.changes(variant, rules_of(preset)) for preset in PRESETS}
        if name == BASELINE or any(changes.values()):
            started[name] = _start(lab, name, changes, dead)
    return Assumptions({name: read() for name, read in started.items()})


def _start(
    lab: Lab, variant: str, changes: dict[str, dict[str, Any]], dead: purchases.Diagnosis
) -> Callable[[], dict[Question, Answer]]:
    """Queues one variant's commands, and returns what reads them. A preset that it leaves alone is not played again."""

    def name(preset: str) -> str:
        return f"assumptions-{preset}-{variant if changes[preset] else BASELINE}".lower().replace(" ", "_")

    def start(preset: str, command: str, games: int, *options: str) -> Stage:
        words = (*settings(changes[preset]), *options, *lab.games(games))
        return lab.start(f"{name(preset)}-{command}", command, preset, *words)

    tables = {preset: start(preset, "run", GAMES) for preset in ("original", "balanced")}
    deals = {preset: start(preset, "balance", DEAL_GAMES, "--check", "deal_decides") for preset in tables}
    values = start("original", "value", VALUE_GAMES, *rates.CARDS)
    options = [*settings(changes["fair"]), *lab.games(BAN_GAMES)]
    banned = [bans.start(lab, name("fair"), "fair", item, options) for item in dead.dead]

    def read() -> dict[Question, Answer]:
        original, balanced = (Table.read(stage) for stage in tables.values())
        course = {"drawn or unfinished": balanced.undecided, "median rounds": balanced.median}
        return {
            ("original", "seats fair"): _seats(original),
            ("original", "deal decides"): _deal(deals["original"]),
            ("original", "metal and wood rates right"): _rates(values, "metal", "wood"),
            ("original", "food rate right"): _rates(values, "food"),
            **({("fair", "dead purchases stay dead"): _still_dead(banned)} if banned else {}),
            ("balanced", "seats fair"): _seats(balanced),
            ("balanced", "deal decides"): _deal(deals["balanced"]),
            ("balanced", "ends in good time"): Answer(balanced.ends_well, course),
        }

    return read


def _seats(table: Table) -> Answer:
    return Answer(table.is_fair, {f"seat {table.furthest} win rate less its fair share": table.gap})


def _deal(stage: Stage) -> Answer:
    deal = Deal.read(stage)
    return Answer(deal.decides, {"the deal's usual winner wins": deal.named}, deal.players)


def _rates(stage: Stage, *cards: str) -> Answer:
    found = rates.read(stage)
    figures = {f"{card} per gold": found[card].implied for card in cards}
    return Answer(verdicts.every(found[card].is_right for card in cards), figures)


def _still_dead(banned: list[bans.Ban]) -> Answer:
    costs = {ban.item: ban.cost() for ban in banned}
    worth = dict(zip(costs, verdicts.worth_buying(list(costs.values())), strict=True))
    return Answer(
        verdicts.opposite(verdicts.some(worth.values())),
        {f"gain from buying {item}": Figure.of(cost) for item, cost in costs.items()},
        bans.PLAYER,
        tuple(item for item, verdict in worth.items() if verdict == verdicts.YES),
    )
