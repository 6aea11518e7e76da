"""What is wrong with a game? Each check is a small class with a sentence that defines it."""

from __future__ import annotations

from simcli.analysis.balance.check import Check
from simcli.analysis.balance.course import DealDecides, RunawayLeader, Stalemate, TooShort
from simcli.analysis.balance.options import DeadOption, DominantOption
from simcli.analysis.balance.prices import Arbitrage, Mispriced
from simcli.analysis.balance.sides import RoleAdvantage, SeatAdvantage
from simcli.analysis.balance.skill import DominantStrategy, NoSkill

CHECKS: tuple[Check, ...] = (
    Arbitrage(),
    SeatAdvantage(),
    RoleAdvantage(),
    Stalemate(),
    TooShort(),
    DominantStrategy(),
    NoSkill(),
    RunawayLeader(),
    DealDecides(),
    Mispriced(),
    DeadOption(),
    DominantOption(),
)
BY_KIND = {check.kind: check for check in CHECKS}
