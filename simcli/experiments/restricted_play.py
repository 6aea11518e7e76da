"""Restricted play (Jaffe and others, 2012): what does a good player lose when one option is forbidden to it?"""

from __future__ import annotations

import collections
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from simcli.engine.about import Kind
from simcli.engine.handicap import covers
from simcli.experiments import option_groups
from simcli.experiments.arms import Arm, Seat
from simcli.experiments.context import Deals
from simcli.experiments.contrasts import contest, paired
from simcli.experiments.judges import Judges
from simcli.experiments.option_groups import Counts
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.plan import Plan
from simcli.stats.estimate import Estimate
from simcli.stats.lopsided import Obstacle

_IDLE = ("pass", "hold", "skip", "wait", "stop", "done", "end", "end_turn", "fold", "decline", "nothing", "do_nothing")
DEPENDENT = 0.25  # an option depends on another if less than this share of its offers is left without that one
MAIN_MOVE = 2 / 3  # of the moves of a random player, when it is on offer
FEW_OFFERS, STEP_GAMES = 20, 200
TAKEN = 0.1  # times in a game that a seat must take it, for that to count


@dataclass(frozen=True)
class Ban:
    """The returns of a player with one ban, and on the same deals without it. If there is one side, all have it."""

    plan: Plan
    free: Estimate
    banned: Estimate
    cost: Estimate
    offered: int  # without the ban
    taken: int
    seat_games: int  # over which those two were counted
    decided: float  # the share of games without the ban that somebody won
    obstacle: Obstacle | None  # why those games could not have shown a cost
    usual: float  # the return to expect without the ban: a side's fair share, or what the table gets
    floor: float  # the return of a player that is of no use: 0, or the score of random play
    counts: Counts  # of all the options without the ban

    @property
    def stake(self) -> float:
        """All that the ban could cost."""
        return max(self.usual - self.floor, 1e-9)


def arms(judges: Judges, player: Player, options: Sequence[str], games: int, deals: int) -> list[Plan]:
    """The player among its equals; and then the same with each ban."""
    one_side = judges.kind.one_side
    free = Arm.of([player], [] if one_side else [player])
    everyone = one_side and judges.plan.seats > 1
    banned = [replace(free, seats=(Seat(player, (option,)),), forbid_everyone=everyone) for option in options]
    return [judges.plan_of(arm, games, deals) for arm in (free, *banned)]


def play(
    judges: Judges, purpose: str, player: Player, options: Sequence[str], games: int, deals: int
) -> dict[str, Ban]:
    free, *banned = arms(judges, player, options, games, deals)
    found = paired(judges, purpose, free, plans := dict(zip(options, banned, strict=True)))
    counts = option_groups.counted(judges.row_source.totals(found.name).options, judges.groups)
    return {
        option: Ban(
            plans[option],
            lead.own,
            lead.other,
            lead.estimate,
            counts.get(option, [0, 0])[0],
            counts.get(option, [0, 0])[1],
            free.games * free.seats,
            found.decided,
            found.obstacle,
            lead.own.value if judges.kind.one_side else found.fair,
            judges.random_skill.share.value if judges.kind is Kind.SCORED else 0.0,
            counts,
        )
        for option, lead in found.leads.items()
    }


def dependents(judges: Judges, ban: Ban, judged: Sequence[str], usual: Callable[[], Counts]) -> list[str]:
    """The alternatives that a good player takes, and that need the banned option.

    Its card is part of their price, or they are seldom on offer without it; one that is always on offer needs
    nothing. Random players show that, since a good one that is lost without an option may miss others only by
    losing. `usual` gives `random_counts` without a ban.
    """
    option, about = ban.plan.forbid[0], judges.about
    used = [each for each in judged if each != option and ban.counts.get(each, [0, 0])[1] >= TAKEN * ban.seat_games]
    prices = {card.name: card.price for card in (about.cards(judges.game.rules) if about.cards else ())}
    paid_with = [each for each in used if prices.get(each.partition(" ")[2], {}).get(option.partition(" ")[2])]
    if paid_with or not used:
        return paid_with
    totals = [usual(), random_counts(judges, option)]
    decisions = sum(totals[0].get(each, [0, 0])[1] for each in judges.groups)
    offers = {each: [counts.get(each, [0])[0] for counts in totals] for each in used}
    return [
        each for each, (free, banned) in offers.items() if FEW_OFFERS <= free < decisions and banned < DEPENDENT * free
    ]


def random_counts(judges: Judges, *forbidden: str) -> Counts:
    arm = Arm((Seat(judges.player("random"), forbidden),), forbid_everyone=bool(forbidden))
    played = contest(judges, " ".join(["steps", *forbidden]), judges.plan_of(arm, STEP_GAMES, Deals.STEPS))
    return option_groups.counted(judges.row_source.totals(played.name).options, judges.groups)


def alternatives(options: Sequence[str], declared: Sequence[Sequence[str]] | None) -> list[str]:
    """The options that have an alternative. Forbidding any other, such as the only way to attack, proves nothing.

    Unless the game says, they are those that share their first word, or else all that do something.
    """
    if declared is not None:
        groups = [[option for option in options if any(covers(ban, option) for ban in group)] for group in declared]
    else:
        by_verb = collections.defaultdict(list)
        for option in options:
            if names.fold(option) not in _IDLE:
                by_verb[_verb(option)].append(option)
        groups = [*by_verb.values(), [group[0] for group in by_verb.values() if len(group) == 1]]
    return [option for option in options if any(option in group and len(group) > 1 for group in groups)]


def without_main_move(judged: Sequence[str], chance_of: Callable[[str], float]) -> list[str]:
    """A first word that stands for most of a seat's moves, as `march` does beside `rest`, is no alternative."""
    verbs = collections.Counter(map(_verb, judged))
    lone = [each for each in judged if verbs[_verb(each)] == 1]
    rest = [each for each in lone if chance_of(each) <= MAIN_MOVE]
    return [each for each in judged if each not in lone or (each in rest and len(rest) > 1)]


def steps_beside(option: str, needed: Sequence[str], judged: Sequence[str]) -> list[str]:
    """Options with different first words are only guessed to be alternatives. Two that are both needed are none."""
    verbs = collections.Counter(map(_verb, judged))
    return [each for each in needed if each != option and verbs[_verb(each)] == verbs[_verb(option)] == 1]


def _verb(option: str) -> str:
    return names.fold(option).partition("_")[0]


def share_of(games: int, options: int, usual: int) -> int:
    """Games per option. With more than `usual` options, the total stays that of `usual`, so each gets fewer."""
    return math.ceil(games * min(1, usual / max(1, options)))
