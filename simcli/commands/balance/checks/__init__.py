"""What is wrong with a game? Each check is a small class with a sentence that defines it."""

from __future__ import annotations

from simcli.commands.balance.check import Check
from simcli.commands.balance.checks.cards import Combination
from simcli.commands.balance.checks.difficulty import TooEasy, TooHard
from simcli.commands.balance.checks.fair_sides import RoleAdvantage, SeatAdvantage
from simcli.commands.balance.checks.game_length import DealDecides, RunawayLeader, Stalemate, TooShort
from simcli.commands.balance.checks.matchups import DominantDeck, LopsidedMatchup, UnchosenRole
from simcli.commands.balance.checks.options import DeadOption, DominantOption
from simcli.commands.balance.checks.places import StartAdvantage, UnusedPlace
from simcli.commands.balance.checks.players import WeakPlayers
from simcli.commands.balance.checks.prices import Arbitrage, Mispriced
from simcli.commands.balance.checks.skill import DominantStrategy, NoSkill
from simcli.engine.about import About
from simcli.inputs import names

CHECKS: tuple[Check, ...] = (
    Arbitrage(),
    WeakPlayers(),
    SeatAdvantage(),
    RoleAdvantage(),
    LopsidedMatchup(),
    UnchosenRole(),
    DominantDeck(),
    StartAdvantage(),
    Stalemate(),
    TooEasy(),
    TooHard(),
    TooShort(),
    DominantStrategy(),
    NoSkill(),
    RunawayLeader(),
    DealDecides(),
    Mispriced(),
    Combination(),
    UnusedPlace(),
    DeadOption(),
    DominantOption(),
)
BY_KIND = {check.kind: check for check in CHECKS}


def check_intended(about: About) -> None:
    for entry in about.intended:
        names.pick(entry.partition(":")[0].strip(), BY_KIND, f"kind of fault in the intended of {about.title}:")
