"""The base class of a balance check. All that `balance` and `tune` know about a kind of fault is in its subclass."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import ClassVar

from msgspec.structs import replace

from simcli.commands.balance.context import CheckContext
from simcli.commands.balance.result import Claim
from simcli.engine.about import Kind
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.stats.measures import Measure

SOUND, FOUND = "sound", "found"
COMPETITIVE = (Kind.RIVALS, Kind.TEAMS)
_GAMES = {
    Kind.RIVALS: "a game between rivals",
    Kind.TEAMS: "a game between teams",
    Kind.COOPERATIVE: "a cooperative or solo game",
    Kind.SCORED: "a game that is played only for its score",
}


class Check:
    """A subclass says in its docstring when it finds a fault."""

    kind: ClassVar[str]
    title: ClassVar[str] = ""  # the question that it answers, for the scorecard
    axis: ClassVar[str] = ""  # what the first quantity of a claim measures, for its picture
    fits: ClassVar[Collection[Kind]] = tuple(Kind)  # the kinds of game in which this fault can occur
    weight: ClassVar[float] = 1.0  # how grave its faults are, beside the other kinds
    passed: ClassVar[str] = "No fault was found in: {subjects}."  # what was tested, when all is well
    needs_skill: ClassVar[Collection[str]] = (SOUND,)  # the verdicts that better players could overturn
    plays: ClassVar[bool] = True  # it needs players and games
    is_of_one_table: ClassVar[bool] = False  # one set of games settles it, so a slow player can try it again
    is_of_rules: ClassVar[bool] = True  # a change of the rules can mend it, so it can be a goal of `tune`
    default_goal: ClassVar[bool] = False  # `tune` aims at it when no goal is given
    always_a_goal: ClassVar[bool] = False  # `tune` adds it to any goals that say nothing about how games end
    by_subject: ClassVar[bool] = False  # its faults are mended one subject at a time, as in no_KIND:SUBJECT
    sides: ClassVar[str] = ""  # if it compares the win rates of sides: what they are, such as "seats"
    blames_role: ClassVar[bool] = False  # `tune` can mend it through the cards of a role or a deck that is too strong
    judges_costs: ClassVar[bool] = False  # its claims say what cards should cost, so `tune` needs no search for that
    option_verdict: ClassVar[str] = ""  # if it judges options: its word for a faulty one

    def examine(self, context: CheckContext) -> Iterable[Claim]:
        """Several claims on one subject come from different players, and the first is the main one."""
        raise NotImplementedError

    def applies(self, metadata: RunMetadata) -> bool:
        """Whether it is run without being asked for."""
        return metadata.kind in self.fits

    def arms(self, context: CheckContext) -> Iterable[Plan]:
        """For the time left: what `examine` will play, as far as that is known beforehand."""
        return context.table_arms

    def allowed_range(self, metadata: RunMetadata) -> tuple[Measure, float, float] | None:
        """If it keeps one measure within a range: that measure, and the range's ends. `tune` plots it."""
        return None

    def passed_for(self, claim: Claim) -> str:
        """The words for a sound claim, in which `{subjects}` stands for all that share them."""
        return self.passed

    def key_names(self, subject: str, context: CheckContext) -> list[list[str]]:
        """Guesses at the names in the rules that could mend a fault, the best guess first. See `remedy`."""
        words = names.fold(subject)
        return [[words], [words.partition("_")[2]]] if self.by_subject else []

    def finds_no_use(self, claim: Claim) -> bool:
        """Whether a fault that `needs_skill` may be only that the players did not know how to use something."""
        return True

    def claims(self, context: CheckContext) -> list[Claim]:
        if context.kind not in self.fits:
            return [replace(Claim.unchecked(f"It does not apply to {_GAMES[context.kind]}."), kind=self.kind)]
        intended = context.about.intended
        return [
            replace(
                each,
                kind=self.kind,
                size=each.size * self.weight,
                is_intended=any(means(entry, self.kind, each.subject) for entry in intended),
            )
            for each in self.examine(context)
        ]


def means(entry: str, kind: str, subject: str) -> bool:
    """Whether an entry of a game's `intended` stands for this finding. A pair of cards may be in either order."""
    typed_kind, _, typed = entry.partition(":")
    subjects = [{names.fold(part.strip()) for part in each.split("+")} for each in (typed, subject)]
    return names.fold(typed_kind.strip()) == kind and (not typed.strip() or subjects[0] == subjects[1])
