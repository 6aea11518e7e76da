"""Which options are never worth taking, and which can nobody do without?"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from simcli.commands.balance import restricted_play
from simcli.commands.balance.check import Check, Claim, Figure
from simcli.commands.balance.checks.skill import in_every_case
from simcli.commands.balance.context import FEW_WINS_REASON, CheckContext
from simcli.commands.balance.restricted_play import Ban
from simcli.inputs import names
from simcli.stats.lopsided import FEW_WINS

DEAD = 0.03  # of its wins: a player that loses less than this loses nothing
DOMINANT = 0.3  # of its wins: a player that keeps less than this loses nearly everything
USUAL_OPTIONS = 30
GAMES_PER_SEAT = 600  # fewer cannot show that a ban costs nothing
OFTEN = 0.25  # uses in a game
SHUNNED = 0.5  # of a random player's liking: a search that takes an option less often agrees that it is poor


@dataclass
class Trials:
    """A screening of every option picks the suspects. Other games then judge them, with each good player in turn."""

    judged: list[str]
    screened: dict[str, Ban]
    tried: dict[str, list[Ban]]
    searched: dict[str, Ban]


def _try_options(context: CheckContext) -> Trials:
    options, best, effort = context.options, context.good[0], context.effort
    judged = restricted_play.alternatives(options, context.about.alternatives)
    judged = [names.pick(each, judged, "option with an alternative:") for each in context.focus] or judged
    options = judged if context.fast or context.focus or (judged and context.is_slow(best)) else options
    games = restricted_play.share_of(effort.each, len(options), USUAL_OPTIONS)
    screened = (
        restricted_play.play(context, "ban", best, best, options, games, 10) if judged or len(options) > 1 else {}
    )
    tried: dict[str, list[Ban]] = {option: [] for option in judged}

    def suspects(test: Callable[[Claim], bool]) -> list[str]:
        cases = {option: tried[option] or [screened[option]] for option in judged}
        return [
            option
            for option, bans in cases.items()
            if any(test(in_every_case([claim(option, ban, context) for ban in bans])) for claim in (_dead, _dominant))
        ]

    for number, player in enumerate(context.good):
        left = suspects(lambda claim: not claim.clear)
        games = max(
            restricted_play.share_of(effort.again, len(left), USUAL_OPTIONS), GAMES_PER_SEAT * context.plan.seats
        )
        games = min(games, 10 * effort.again)
        bans = (
            restricted_play.play(context, f"ban {number + 2}", player, player, left, games, 11 + number) if left else {}
        )
        for option, ban in bans.items():
            tried[option].append(ban)

    left = suspects(lambda claim: claim.excess > 0 and (claim.p_value or 0) < 0.05)
    searched = {}
    if left and context.searcher is not None and not context.is_slow(best):
        searched = restricted_play.play(context, "ban searched", context.searcher, best, left, effort.searched, 20)
    context.tables["options"] = [
        _row(option, (tried.get(option) or [ban])[0], judged) for option, ban in screened.items()
    ]
    return Trials(judged, screened, tried, searched)


def _row(option: str, ban: Ban, judged: list[str]) -> dict[str, object]:
    uses = {"offered": ban.offered / ban.seat_games, "taken": ban.taken / ban.seat_games}
    rates = {"cost": ban.cost.stored(), "banned": ban.banned.stored(), "player": ban.plan.players[0].label}
    return {"option": option, "judged": option in judged, "games": ban.plan.games, **rates, **uses}


def _dead(option: str, ban: Ban, context: CheckContext) -> Claim:
    player, fair = ban.plan.players[0].label, 1 / ban.plan.seats
    use = f"takes it in {ban.taken:,} of {ban.offered:,} offers" if ban.offered else "is never offered it"
    return Claim.over(
        DEAD * fair,
        2 * DEAD * fair,
        ban.cost,
        subject=option,
        fault=f"{option} is not worth taking.",
        evidence=[f"Forbidding {option} costs {player} ", Figure(ban.cost, " points"), f" among its equals. It {use}."],
        size=1.0 if ban.taken < OFTEN * ban.offered or not ban.offered else 0.8,
        show=context.show(ban.plan),
    )


def _dominant(option: str, ban: Ban, context: CheckContext) -> Claim:
    player, fair = ban.plan.players[0].label, 1 / ban.plan.seats
    return Claim.over(
        DOMINANT * fair,
        fair,
        ban.banned,
        subject=option,
        fault=f"Nobody can do without {option}.",
        evidence=[
            f"Without {option}, {player} wins ",
            Figure(ban.banned),
            f" among its equals, in place of {100 * fair:.3g}%.",
        ],
        size=1 - ban.banned.value / fair,
        show=context.show(ban.plan),
    )


def _is_needed(option: str, bans: list[Ban], context: CheckContext) -> bool:
    return all(_dominant(option, ban, context).excess > 0 for ban in bans)


class _OptionCheck(Check):
    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if context.plan.seats == 1 or context.few_wins:
            yield Claim.unchecked(
                "Restricted play needs a rival." if context.plan.seats == 1 else FEW_WINS_REASON, "options"
            )
            return
        trials = context.once(_try_options)
        for option in trials.judged:
            bans = trials.tried[option] or [trials.screened[option]]
            claim = in_every_case([self.claim(option, ban, context) for ban in bans])
            if context.good[0].source.name == "random":
                claim = replace(claim, doubt="Only a random player is at hand.")
            elif claim.excess > 0:
                claim = replace(claim, doubt=self.doubt(bans, trials.searched.get(option), context))
            yield claim
        if not trials.judged:
            need = context.line('alternatives = [["buy sword", "buy bow"]]')
            yield Claim.unchecked("No options are alternatives to each other." + need, "options")

    def claim(self, option: str, ban: Ban, context: CheckContext) -> Claim:
        raise NotImplementedError

    def doubt(self, bans: list[Ban], searched: Ban | None, context: CheckContext) -> str:
        """A hand-written player may be blind to an option, or lost without it. A search is neither."""
        raise NotImplementedError


class DeadOption(_OptionCheck):
    """No good player loses 3% of its wins when one of several alternatives is forbidden to it."""

    kind = "dead_option"
    passed = "A good player wins less often if it may not take: {subjects}."
    weight = 0.2

    def claim(self, option: str, ban: Ban, context: CheckContext) -> Claim:
        return _dead(option, ban, context)

    def doubt(self, bans: list[Ban], searched: Ban | None, context: CheckContext) -> str:
        if all(ban.decided < FEW_WINS for ban in bans):
            return "But so few games are won that no option can matter."
        if obstacle := bans[0].obstacle:
            return obstacle.sentence("what an option is worth")
        if any(ban.taken >= OFTEN * ban.seat_games and ban.cost.high >= 0 for ban in bans):
            return "But it is often taken, and does no harm: its alternatives may just do as well."
        if searched is not None and searched.cost.bounds(0.9)[0] > 0:
            return f"But {searched.plan.players[0].label} does miss it."
        if searched is not None and searched.taken > SHUNNED * searched.offered * context.chance_of(
            searched.plan.forbid[0]
        ):
            return f"But {searched.plan.players[0].label} takes it in {searched.taken} of {searched.offered} offers."
        return ""


class DominantOption(_OptionCheck):
    """Every good player loses 70% of its wins when one of several alternatives is forbidden to it."""

    kind = "dominant_option"
    passed = "A good player can still win without any one of: {subjects}."
    weight = 0.7

    def claim(self, option: str, ban: Ban, context: CheckContext) -> Claim:
        return _dominant(option, ban, context)

    def doubt(self, bans: list[Ban], searched: Ban | None, context: CheckContext) -> str:
        option, trials = bans[0].plan.forbid[0], context.once(_try_options)
        needed = [each for each, tried in trials.tried.items() if tried and _is_needed(each, tried, context)]
        if context.about.alternatives is None and (
            steps := restricted_play.steps_beside(option, needed, trials.judged)
        ):
            need = context.line('alternatives = [["buy sword", "buy bow"]]')
            return f"But nor can it do without {names.listing(steps, 'or')}: they may be steps, not alternatives.{need}"
        if searched is not None and searched.banned.value > searched.free.value / 2:
            return f"But {searched.plan.players[0].label} finds a way without it."
        return ""
