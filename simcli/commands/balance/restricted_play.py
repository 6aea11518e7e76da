"""Restricted play (Jaffe and others, 2012): what does a good player lose when one option is forbidden to it?"""

from __future__ import annotations

import collections
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.experiments import Stage, of_seat
from simcli.engine.about import Kind
from simcli.engine.handicap import covers
from simcli.engine.state import LOSS, WIN
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.lineup import Lineup
from simcli.plans.plan import Plan
from simcli.stats.estimate import Estimate
from simcli.stats.fair_shares import Sides
from simcli.stats.lopsided import Lopsidedness, Obstacle
from simcli.stats.paired import PairedRates
from simcli.stats.returns import returns

_IDLE = ("pass", "hold", "skip", "wait", "stop", "done", "end", "end_turn", "fold", "decline", "nothing", "do_nothing")
DEPENDENT = 0.25  # an option depends on another if less than this share of its offers is left without that one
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
    counts: dict[str, list[int]]  # of all the options without the ban, as `OptionCounter.totals`

    @property
    def stake(self) -> float:
        """All that the ban could cost."""
        return max(self.usual - self.floor, 1e-9)


def play(
    context: CheckContext, purpose: str, player: Player, rival: Player, options: Sequence[str], games: int, stage: int
) -> dict[str, Ban]:
    one_side, is_scored = context.kind.one_side, context.kind is Kind.SCORED
    free = context.plan_for([player], [] if one_side else [rival], games, stage)
    plans = [
        free,
        *(replace(free, forbid=(option,), forbid_everyone=one_side and free.seats > 1) for option in options),
    ]
    parts = [context.add(f"{purpose} {option}", plan) for option, plan in zip(["free", *options], plans, strict=True)]
    seats = np.array(Lineup.of(free).focal_seats)
    pairs, decided, fair = PairedRates(len(seats), options, is_scored), 0, 0.0
    lopsidedness = None
    for step in context.row_source.paired(parts):
        lopsidedness = lopsidedness or Lopsidedness(step[0].metadata)
        lopsidedness.add(step[0])
        own = np.hstack([of_seat(returns(rows), seats, rows) for rows in step])
        ones = np.ones_like(own[:, 1:])
        pairs.add(step[0].first, [own[:, :1] * ones, ones], [own[:, 1:], ones])
        decided += int((step[0].of_games("outcome") == WIN).sum())
        fair += float(((step[0].of_games("outcome") != LOSS) / Sides(step[0]).counts[:, 0]).sum())
    counts, seat_games = (
        context.row_source.totals(parts[0]).options,
        free.games * (free.seats if player == rival or one_side else 1),
    )
    bans = {}
    for lead, plan in zip(pairs.leads(), plans[1:], strict=True):
        offered, taken = counts.get(lead.subject, [0, 0])[:2]
        bans[lead.subject] = Ban(
            plan,
            lead.own,
            lead.other,
            lead.estimate,
            offered,
            taken,
            seat_games,
            decided / free.games,
            lopsidedness.for_cards if lopsidedness else None,
            lead.own.value if one_side else round(fair / free.games, 12),
            context.random_skill.share.value if is_scored else 0.0,
            counts,
        )
    return bans


def dependents(context: CheckContext, ban: Ban, judged: Sequence[str]) -> list[str]:
    """The alternatives that a good player takes, and that need the banned option.

    Its card is part of their price, or they are seldom on offer without it. Random players show that, since a good
    one that is lost without an option may miss others only by losing.
    """
    option, about = ban.plan.forbid[0], context.about
    used = [each for each in judged if each != option and ban.counts.get(each, [0, 0])[1] >= TAKEN * ban.seat_games]
    prices = {card.name: card.price for card in (about.cards(context.game.rules) if about.cards else ())}
    paid_with = [each for each in used if prices.get(each.partition(" ")[2], {}).get(option.partition(" ")[2])]
    if paid_with or not used:
        return paid_with
    totals = [context.once(_random_counts), _random_counts(context, option)]
    offers = {each: [sum(counts.get(each, [0])[::2]) for counts in totals] for each in used}
    return [each for each, (free, banned) in offers.items() if free >= FEW_OFFERS and banned < DEPENDENT * free]


def _random_counts(context: CheckContext, *forbidden: str) -> dict[str, list[int]]:
    plan = context.plan_for([context.player("random")], (), STEP_GAMES, Stage.STEPS)
    plan = replace(plan, forbid=forbidden, forbid_everyone=bool(forbidden))
    return context.row_source.totals(context.contest(" ".join(["steps", *forbidden]), plan).name).options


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


def steps_beside(option: str, needed: Sequence[str], judged: Sequence[str]) -> list[str]:
    """Options with different first words are only guessed to be alternatives. Two that are both needed are none."""
    verbs = collections.Counter(map(_verb, judged))
    return [each for each in needed if each != option and verbs[_verb(each)] == verbs[_verb(option)] == 1]


def _verb(option: str) -> str:
    return names.fold(option).partition("_")[0]


def share_of(games: int, options: int, usual: int) -> int:
    """Games per option. With more than `usual` options, the total stays that of `usual`, so each gets fewer."""
    return math.ceil(games * min(1, usual / max(1, options)))
