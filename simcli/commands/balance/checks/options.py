"""Which options are never worth taking, and which can nobody do without?"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import msgspec

from simcli.commands.balance.check import FOUND, SOUND, Check
from simcli.commands.balance.checks.cards import basic_card_of
from simcli.commands.balance.checks.skill import in_every_case
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import (
    GAP,
    Claim,
    OptionRow,
    Quantity,
)
from simcli.commands.command_lines import table_arguments
from simcli.engine.about import Kind
from simcli.experiments import restricted_play
from simcli.experiments.cards.experiment import USUAL_DECISIONS
from simcli.experiments.context import Deals
from simcli.experiments.contrasts import labels_of
from simcli.experiments.restricted_play import Ban
from simcli.inputs import names
from simcli.loading.players import Player
from simcli.plans.plan import Plan
from simcli.stats.lopsided import FEW_WINS
from simcli.stats.returns import as_shown

DEAD = 0.03  # an option is dead if a player loses less than this share of its wins without it
DOMINANT = 0.3  # and dominant if the player keeps less than this share of them
USUAL_OPTIONS = 30
USUAL_SUSPECTS = 8
GAMES_PER_SEAT = 600  # fewer can seldom show that a ban costs nothing
OFTEN = 0.25  # an option is often used if it is taken this many times in a game, or in this share of its offers
SELDOM = 0.1  # offers in a game
SHUNNED = 0.5  # the learner agrees that an option is poor if it takes it less than half as often as a random player


@dataclass
class Bans:
    """A screening of every option picks the suspects. Other games then judge them, with each good player in turn."""

    judged: list[str]
    screened: dict[str, Ban]
    tried: dict[str, list[Ban]]
    learned: dict[str, Ban]


def _screening(context: CheckContext, best: Player) -> tuple[list[str], list[str], int]:
    """The options that get a verdict, those that are screened, and the games for each."""
    options, focus, declared = list(context.groups), context.scope.options, context.about.alternatives
    judged = restricted_play.alternatives(options, declared)
    if focus:
        known = dict.fromkeys([*judged, *restricted_play.alternatives(context.metadata.options, declared)])
        judged = [names.pick(each, known, "option with an alternative:") for each in focus]
    elif declared is None:
        judged = restricted_play.without_main_move(judged, context.chance_of)
    options = judged if context.fast or focus or (judged and context.is_slow(best)) else options
    games = restricted_play.share_of(context.effort.each, len(options), USUAL_OPTIONS)
    return judged, options if judged or len(options) > 1 else [], games


def _retest_games(context: CheckContext, suspects: int) -> int:
    games = max(
        restricted_play.share_of(context.effort.again, suspects, USUAL_OPTIONS),
        restricted_play.share_of(GAMES_PER_SEAT * context.plan.seats, suspects, USUAL_SUSPECTS),
    )
    games = min(games, 10 * context.effort.again)
    if context.effort.is_usual:  # a long game gets as many decisions as a usual one, and not as many games
        decisions = context.line_up.tally.of_kind("game")["decisions"].value
        if decisions > USUAL_DECISIONS:
            budget = USUAL_OPTIONS * context.effort.again * USUAL_DECISIONS / decisions
            games = min(games, math.ceil(budget / max(1, suspects)))
    return games


def _try_options(context: CheckContext) -> Bans:
    best, effort = context.good[0], context.effort
    judged, options, games = _screening(context, best)
    screened = restricted_play.play(context, "ban", best, options, games, Deals.SCREENED_BANS) if options else {}
    tried: dict[str, list[Ban]] = {option: [] for option in judged}

    def suspects(test: Callable[[Claim], bool]) -> list[str]:
        cases = {option: tried[option] or [screened[option]] for option in judged}
        return [
            option
            for option, bans in cases.items()
            if any(
                test(in_every_case([claim(option, ban, context) for ban in bans])) for claim in _tests(option, context)
            )
        ]

    for number, player in enumerate(context.good):
        left = suspects(lambda claim: not claim.within_limit)
        games = _retest_games(context, len(left))
        if len(context.good) == 1:
            left = [option for option in left if _may_settle(option, screened[option], games, context)]
        bans = (
            restricted_play.play(context, f"ban {number + 2}", player, left, games, Deals.BANS + number) if left else {}
        )
        for option, ban in bans.items():
            tried[option].append(ban)

    left = suspects(lambda claim: claim.excess > 0 and (claim.p_value or 0) < 0.05)
    learned = {}
    if left and context.learner is not None and context.learner not in context.good:
        learned = restricted_play.play(context, "ban learned", context.learner, left, effort.each, Deals.LEARNED_BANS)
    context.tables["options"] = [
        _row(option, (tried.get(option) or [ban])[0], judged) for option, ban in screened.items()
    ]
    return Bans(judged, screened, tried, learned)


def _is_a_kind(option: str, context: CheckContext) -> bool:
    """Whether it stands for a whole kind of move, such as all purchases. To need that is no fault."""
    return " " not in option and len(context.groups.get(option, ())) > 1


def _tests(option: str, context: CheckContext) -> list[Callable[[str, Ban, CheckContext], Claim]]:
    return [_dead] if _is_a_kind(option, context) else [_dead, _dominant]


def _may_settle(option: str, ban: Ban, games: int, context: CheckContext) -> bool:
    """False if so many games would still leave its interval across the limit for a dead option."""
    limit, half_width = DEAD * ban.stake, (ban.cost.high - ban.cost.low) / 2 * math.sqrt(ban.plan.games / games)
    is_hopeless = half_width > max(limit, abs(ban.cost.value - limit))
    return not is_hopeless or not _dominant(option, ban, context).within_limit


def _row(option: str, ban: Ban, judged: list[str]) -> OptionRow:
    player, offered, taken = ban.plan.players[0].label, ban.offered / ban.seat_games, ban.taken / ban.seat_games
    return OptionRow(option, option in judged, ban.plan.games, ban.cost, ban.banned, player, offered, taken)


def _dead(option: str, ban: Ban, context: CheckContext) -> Claim:
    player, unit = ban.plan.players[0].label, "" if context.kind is Kind.SCORED else GAP
    whom = f"a table of {player}" if context.kind.one_side else f"{player}, among its equals,"
    use = (
        f"It takes it in {ban.taken:,} of {ban.offered:,} offers"
        if ban.offered
        else f"No seat ever had the chance to {option}"
    )
    if ban.offered and len(members := context.groups.get(option, ())) > 1:
        use = f"That covers {len(members)} options, which a seat takes {ban.taken / ban.seat_games:.2f} times a game"
    return Claim.over(
        DEAD * ban.stake,
        2 * DEAD * ban.stake,
        ban.cost,
        subject=option,
        fault=f"{option} is not worth taking." if ban.offered else f"{option} never comes up.",
        evidence=[f"Forbidding {option} costs {whom} ", Quantity(ban.cost, unit), f". {use}."],
        size=1.0 if ban.taken < OFTEN * ban.offered or not ban.offered else 0.8,
        show=["run", *table_arguments(ban.plan)],
        players=labels_of(ban.plan),
    )


def _dominant(option: str, ban: Ban, context: CheckContext) -> Claim:
    player, is_scored = ban.plan.players[0].label, context.kind is Kind.SCORED
    who, among = (f"a table of {player}", "") if context.kind.one_side else (player, " among its equals")
    sign, banned = context.metadata.payoff_sign, as_shown(ban.banned, context.metadata)
    usual = f"{sign * ban.usual + 0.0:.3g}" if is_scored else f"{100 * ban.usual:.3g}%"
    return Claim.over(
        sign * (ban.floor + DOMINANT * ban.stake),
        sign * (ban.floor + ban.stake),
        banned,
        subject=option,
        fault=f"Nobody can do without {option}.",
        evidence=[
            f"Without {option}, {who} {'scores' if is_scored else 'wins'} ",
            Quantity(banned, "" if is_scored else "%"),
            f"{among}, in place of {usual}.",
        ],
        size=min(1.0, 1 - (ban.banned.value - ban.floor) / ban.stake),
        show=["run", *table_arguments(ban.plan)],
        players=labels_of(ban.plan),
    )


def _of_same_card(option: str, played: Bans) -> list[str]:
    """As `buy Hag` is for `play Hag`."""
    card = option.partition(" ")[2]
    return [each for each in played.judged if card and each != option and each.partition(" ")[2] == card]


def _is_needed(option: str, bans: list[Ban], context: CheckContext) -> bool:
    return all(_dominant(option, ban, context).excess > 0 for ban in bans)


class _OptionCheck(Check):
    by_subject = True
    needs_skill = (SOUND, FOUND)
    judges_kinds = True

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        """Until the screening has picked the suspects, every second option stands in for one."""
        judged, options, games = _screening(context, best := context.ranked[0])
        yield from restricted_play.arms(context, best, options, games, Deals.SCREENED_BANS) if options else ()
        if suspects := judged[::2]:
            yield from restricted_play.arms(context, best, suspects, _retest_games(context, len(suspects)), Deals.BANS)

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.few_wins:
            yield Claim.seldom_won("options")
            return
        played = context.once(_try_options)
        for option in (each for each in played.judged if self.judges_kinds or not _is_a_kind(each, context)):
            bans = played.tried[option] or [played.screened[option]]
            claim = in_every_case([self.claim(option, ban, context) for ban in bans])
            if context.good[0].source.name == "random":
                claim = msgspec.structs.replace(claim, caveat="Only a random player is at hand.")
            elif claim.excess > 0:
                claim = msgspec.structs.replace(claim, caveat=self.caveat(bans, played.learned.get(option), context))
            yield claim
        if not played.judged:
            need = context.hint('alternatives = [["buy sword", "buy bow"]]')
            yield Claim.unchecked("No options are alternatives to each other." + need, "options")

    def claim(self, option: str, ban: Ban, context: CheckContext) -> Claim:
        raise NotImplementedError

    def caveat(self, bans: list[Ban], learned: Ban | None, context: CheckContext) -> str:
        """`learned` is the same ban for the learner, as a second opinion on the hand-written players."""
        raise NotImplementedError


class DeadOption(_OptionCheck):
    """No good player loses 3% of its wins when one of several alternatives is forbidden to it."""

    kind = "dead_option"
    title = "Is every option worth taking?"
    axis = "what a player loses without it"
    passed = "A good player wins less often if it may not take: {subjects}."
    weight = 0.2
    option_verdict = "dead"

    def claim(self, option: str, ban: Ban, context: CheckContext) -> Claim:
        return _dead(option, ban, context)

    def caveat(self, bans: list[Ban], learned: Ban | None, context: CheckContext) -> str:
        if not context.kind.one_side and all(ban.decided < FEW_WINS for ban in bans):
            return "But so few games are won that no option can matter."
        if obstacle := bans[0].obstacle:
            return obstacle.sentence("what an option is worth")
        if all(ban.offered < SELDOM * ban.seat_games for ban in bans):
            for step in _of_same_card(bans[0].plan.forbid[0], context.once(_try_options)):
                if bans[0].counts.get(step, [0])[0] >= SELDOM * bans[0].seat_games:
                    return f"But it is seldom on offer, so the verdict on {step} says more."
        if any(ban.taken >= OFTEN * ban.seat_games and ban.cost.high >= 0 for ban in bans):
            return "But it is often taken, and does no harm: its alternatives may just do as well."
        if learned is not None and learned.cost.bounds(0.9)[0] > 0:
            return f"But {learned.plan.players[0].label} does worse without it."
        if learned is None or learned.cost.value < DEAD * learned.stake:  # once a game is decided, it takes anything
            return ""
        if learned.taken > SHUNNED * learned.offered * context.chance_of(learned.plan.forbid[0]):
            return f"But {learned.plan.players[0].label} takes it in {learned.taken} of {learned.offered} offers."
        return ""


class DominantOption(_OptionCheck):
    """Every good player loses 70% of its wins when one of several alternatives is forbidden to it."""

    kind = "dominant_option"
    title = "Can one win without any one option?"
    axis = "what a player gets without it"
    passed = "A good player can still win without any one of: {subjects}."
    weight = 0.7
    option_verdict = "dominant"
    judges_kinds = False

    def claim(self, option: str, ban: Ban, context: CheckContext) -> Claim:
        return _dominant(option, ban, context)

    def caveat(self, bans: list[Ban], learned: Ban | None, context: CheckContext) -> str:
        option, played = bans[0].plan.forbid[0], context.once(_try_options)
        if card := basic_card_of(option, context):
            return f"But {card} is one of the game's basic cards."
        usual = functools.partial(context.once, restricted_play.random_counts)
        needed = [each for each, tried in played.tried.items() if tried and _is_needed(each, tried, context)]
        if context.about.alternatives is None and (
            steps := restricted_play.steps_beside(option, needed, played.judged)
        ):
            need = context.hint('alternatives = [["buy sword", "buy bow"]]')
            return f"But nor can it do without {names.listing(steps, 'or')}: they may be steps, not alternatives.{need}"
        if dependents := restricted_play.dependents(context, bans[0], played.judged, usual):
            return f"But it is a step towards {names.listing(dependents)}, which a player cannot have without it."
        for step in _of_same_card(option, played):  # a player that may not play a card could always leave it unbought
            ban = (played.tried[step] or [played.screened[step]])[0]
            if step not in needed and restricted_play.dependents(context, ban, [option], usual):
                return f"But it needs {step}, and the player does better when that is forbidden too."
        if learned is not None and learned.banned.value > (learned.free.value + learned.floor) / 2:
            return f"But {learned.plan.players[0].label} finds a way without it."
        return ""
