"""What beats what, and is every role or deck worth choosing?"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import msgspec

from simcli.commands.balance.check import COMPETITIVE, FOUND, SOUND, Check
from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import Bars, Claim, Quantity
from simcli.commands.command_lines import table_arguments
from simcli.experiments.context import Deals
from simcli.experiments.decks import metagame
from simcli.experiments.decks.result import Metagame, share_estimate
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import numbers
from simcli.stats.equilibrium import Equilibrium
from simcli.stats.matchups import EVEN, Table
from simcli.stats.measures import MIN_RATE_GAP

MOST = 0.5  # of the metagame


class _MatchupCheck(Check):
    fits = COMPETITIVE
    axis = "win rate"
    is_of_one_table = True
    blames_role = True

    def applies(self, metadata: RunMetadata) -> bool:
        return super().applies(metadata) and len(metadata.roles) > 2

    def key_names(self, subject: str, context: CheckContext) -> list[list[str]]:
        return [[names.fold(each) for each in subject.split(" against ")]]

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if not context.game.roles:
            yield Claim.unchecked("The game has no roles." + context.hint('roles = ["Ember", "Stone", "Tide"]'))
            return
        observed = context.tables_for_sides()[0]
        if not (table := observed.tally.matchups.table()) or not self.can_judge(observed.tally.matchups.vary):
            yield Claim.unchecked("The same roles meet in every game, so their win rates say it all.", "matchups")
            return
        context.matchups = table
        for claim in self.claims_of(table, observed.players, context):
            yield msgspec.structs.replace(claim, show=["run", *table_arguments(observed.plan)], players=observed.labels)

    def can_judge(self, roles_vary: bool) -> bool:
        return roles_vary

    def claims_of(self, table: Table, players: str, context: CheckContext) -> Iterator[Claim]:
        raise NotImplementedError


class LopsidedMatchup(_MatchupCheck):
    """One role beats another by more than 65 to 35, or by the game's own `matchup_limit`."""

    kind = "lopsided_matchup"
    title = "Is every matchup a contest?"
    passed = "Not lopsided: {subjects}."
    weight = 0.6
    sides = "matchups"

    def can_judge(self, roles_vary: bool) -> bool:
        return True

    def claims_of(self, table: Table, players: str, context: CheckContext) -> Iterator[Claim]:
        limit = context.about.matchup_limit
        for pair in (pair for pair in itertools.combinations(table, 2) if pair[1] in table[pair[0]]):
            winner, loser = pair if table[pair[0]][pair[1]].value >= EVEN else pair[::-1]
            rate = table[winner][loser]
            yield Claim.over(
                limit,
                EVEN,
                rate,
                subject=f"{winner} against {loser}",
                fault=f"{winner} beats {loser} too often.",
                evidence=[f"{winner} wins ", Quantity(rate), f" against {loser}, with {players}."],
                size=2 * (rate.value - EVEN),
                details={"role": winner, "against": loser},
            )


class UnchosenRole(_MatchupCheck):
    """A role has no share in the best mix of roles, and wins less than 47% against that mix."""

    kind = "unchosen_role"
    title = "Is every role worth choosing?"
    axis = "win rate against the best mix of roles"
    passed = "Worth choosing against the best mix of roles: {subjects}."
    weight = 0.5
    sides = "choices of role"

    def claims_of(self, table: Table, players: str, context: CheckContext) -> Iterator[Claim]:
        found = Equilibrium.of(table)
        shares = sorted(zip(found.shares.tolist(), found.names, strict=True), reverse=True)
        mix = names.listing(f"{role} {share:.0%}" for share, role in shares if share >= 0.005)
        mix = f"{shares[0][1]}, the best choice" if shares[0][0] > 0.995 else f"the best mix of roles ({mix})"
        for role, rate in found.against_mix.items():
            yield Claim.over(
                EVEN - MIN_RATE_GAP,
                EVEN,
                rate,
                subject=role,
                fault=f"Nobody would choose {role}.",
                evidence=[f"{role} wins ", Quantity(rate), f" against {mix}, with {players}."],
                size=2 * (EVEN - rate.value),
                details={"share": found.share_of([role])[0], "role": shares[0][1]},
                bars=Bars(self.axis, "%", found.against_mix),
            )


class DominantDeck(Check):
    """One deck that players could build, with those that differ from it in a few cards, holds most of the metagame."""

    kind = "dominant_deck"
    title = "Is there more than one deck to build?"
    fits = COMPETITIVE
    passed = "No deck holds most of the metagame."
    needs_skill = (SOUND, FOUND)
    blames_role = True

    def applies(self, metadata: RunMetadata) -> bool:
        """It takes as long as `simcli decks`."""
        return False

    def finds_no_use(self, claim: Claim) -> bool:
        return False

    def examine(self, context: CheckContext) -> Iterator[Claim]:
        if why := metagame.why_no_decks(context.game):
            yield Claim.unchecked(why, "decks")
            return
        plan = context.plan_for(context.ranked[:1], (), max(metagame.FEWEST, context.effort.main // 8), Deals.DECKS)
        found = context.metagame = metagame.search(context, plan, context.scope.known_decks)
        yield _claim_of(found, context.ranked[0].label)


def _claim_of(found: Metagame, player: str) -> Claim:
    top, share, low, high = found.leader
    # A share stays at 100% while a deck is weakened, so its lead over the next best deck shows `tune` the way.
    lead = min((EVEN - each.against_mix.value for each in found.decks if each.family != top.family), default=EVEN)
    return Claim(
        "decks",
        f"One deck holds most of the metagame: {top.name}.",
        [
            f"{top.name}, with the decks that are like it, has a share of ",
            Quantity(share_estimate(top.family_share)),
            f", with {player}. The limit is {numbers.share(MOST)}.",
        ],
        excess=(share - MOST) / MOST + (4 * lead if share > MOST else 0.0),
        size=share,
        p_value=None if low > MOST else 1.0,
        within_limit=high <= MOST,
        show=["decks", "-p", player],
        players=[player],
        details={"deck": top.name, "cards": top.cards, "key_cards": top.key_cards},
    )
