"""Whether the seats, roles and teams are fair, in sentences and tables."""

from __future__ import annotations

from collections.abc import Iterable

from simcli.inputs import names
from simcli.report import numbers
from simcli.report.document import INTERVAL, Table
from simcli.stats.fairness import Advantage, Fairness

COUNTED = {"seat": "games", "role": "the seats that held it", "team": "the games that it played"}
_TITLES = {
    "seat": "Wins by seat (each side has an equal share, which its seats split)",
    "role": "Wins by role (per seat that held it)",
    "team": "Wins by team (of the games that it played)",
}


def title(fairness: Fairness) -> str:
    if not fairness.played:
        return f"No seat had a {fairness.kind}"
    if not any(each.null for each in fairness.played):
        return "Nobody won a game" + ("" if fairness.kind == "seat" else f" that had a {fairness.kind}")
    if uneven := fairness.uneven:
        return f"{_called(fairness, uneven[0])} wins {numbers.value(uneven[0].multiple)} times its fair share"
    if fairness.is_even:
        which = "" if len(fairness.played) == len(fairness.all) else " that played"
        return f"Every {fairness.kind}{which} wins within {numbers.RATE_GAP} of its fair share"
    return f"These games {'cannot' if fairness.obstacle else 'do not'} show whether the {fairness.kind}s are fair"


def finding(fairness: Fairness, hides_absent: bool = False) -> str:
    """Seat 1 is always named. Of roles and teams, those furthest above and below their fair shares are."""
    uneven = fairness.uneven
    if fairness.kind == "seat":
        shown = [fairness.all[0], *uneven[:1]]
    else:
        shown = [each for way in ("above", "below") for each in [e for e in uneven if e.verdict == way][:1]]
    lines = list(dict.fromkeys(_multiple(fairness, each) for each in shown))
    if not uneven and fairness.obstacle and any(each.null for each in fairness.played):
        lines = [fairness.obstacle.sentence(f"whether the {fairness.kind}s are fair")]
    elif not uneven:
        is_open = not fairness.is_even and any(each.null for each in fairness.played)
        more = "games or trainings" if any(each.estimate.deviations for each in fairness.played) else "games"
        lines.append(title(fairness) + (f"; more {more} may." if is_open else "."))
    if (
        not hides_absent
        and fairness.played
        and (absent := [each.subject for each in fairness.all if not each.estimate.known])
    ):
        lines.append(f"No seat had the {fairness.kind} {names.listing(absent, 'or')}.")
    return " ".join(lines)


def table(fairness: Fairness) -> Table:
    rows = [
        [
            each.subject.removeprefix("seat ") if fairness.kind == "seat" else each.subject,
            *numbers.parts(each.estimate, "%"),
            numbers.share(each.null) if each.estimate.known else numbers.NO_VALUE,
            numbers.with_interval(each.multiple),
        ]
        for each in fairness.all
    ]
    return Table(_TITLES[fairness.kind], [fairness.kind, "win rate", INTERVAL, "fair share", "times that"], rows)


def alike(shares: Iterable[float]) -> bool:
    """Whether fair shares are the same, as they are printed."""
    return len(set(map(numbers.share, shares))) == 1


def _called(fairness: Fairness, each: Advantage) -> str:
    return each.subject.capitalize() if fairness.kind == "seat" else f"The {fairness.kind} {each.subject}"


def _multiple(fairness: Fairness, each: Advantage) -> str:
    times, span = numbers.parts(each.multiple)
    return f"{_called(fairness, each)} wins {times} times its fair share ({span})."
