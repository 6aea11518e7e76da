"""What a report says about its learned players."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from simcli.experiments.judging import Judging
from simcli.inputs import names
from simcli.learning.player_file import Challenge
from simcli.report import numbers
from simcli.report.document import Document
from simcli.stats.estimate import Estimate
from simcli.stats.measures import MIN_RATE_GAP, mean_threshold

MORE_TRAININGS = "More games will not narrow that, but a higher --trainings will."
MOST_TOLD = 3


def unit_of(judging: Judging) -> str:
    return numbers.POINTS if judging.scale == 1 else ""


def _gain(challenge: Challenge, judging: Judging) -> str:
    where = ", at another size of table or under other rules" if challenge.challenger in judging.elsewhere else ""
    return numbers.with_interval(challenge.gain, unit_of(judging), signed=True) + where


def beaten(judging: Judging) -> str:
    best, *others = judging.winners
    also = f" So did {names.listing(each.challenger for each in others)}." if others else ""
    return f"{judging.player} was beaten by {best.challenger}, which gained {_gain(best, judging)}.{also}"


def tried(judging: Judging) -> str:
    """It claims no more than that these did not beat it."""
    played = [each for each in judging.challenges if each.gain.known]
    gains = "; ".join(f"{each.challenger}: {_gain(each, judging).replace(numbers.POINTS, '')}" for each in played)
    unit = unit_of(judging).strip() or "points of score"
    lines = [f"What each challenger gained on {judging.player}, in {unit}: {gains}."] if played else []
    lines += [f"{each.challenger} could not be tried. {each.failure}" for each in judging.challenges if each.failure]
    return " ".join(lines if judging.winners else [*lines, "None clearly beat it, but other players may."])


def add_to(document: Document, judgings: Sequence[Judging]) -> None:
    if not judgings:
        return
    weak, first = [each for each in judgings if each.winners], judgings[0]
    document.warnings[:0] = [
        f"weak_players: {beaten(each)} What follows holds for players of this strength. For longer training, add: "
        '-p "learned(effort=normal)", or thorough.'
        for each in weak
    ]
    challengers = [{"challenger": each.challenger, **each.gain.as_json("gain")} for each in first.challenges]
    document.data |= {"trainings": first.trainings, "weak_players": bool(weak), "challengers": challengers}
    for each in judgings:
        document.notes += [tried(each)] if not any(tried(each) in line for line in _lines(document)) else []
        if each.trainings == 1:
            document.notes.append(
                f"{each.player} is a single training, so these intervals hold for that one player. Another training "
                "may give other results."
            )
        elif document.is_of_best_training:
            document.notes.append(
                f"The challengers met all {each.trainings} trainings. The other figures are for the best of them."
            )
        else:
            document.notes.append(
                f"{each.trainings} trainings of {each.player} took turns, and the intervals allow for their spread."
            )
        if each.replaced:
            were = "was" if each.replaced == 1 else "were"
            document.notes.append(
                f"{names.counted(each.replaced, 'training')} of {each.player} lost clearly to the others, and {were} "
                "replaced."
            )


def _lines(document: Document) -> list[str]:
    return [entry.text for section in document.sections for entry in section.entries]


def disagree(estimate: Estimate, unit: str) -> bool:
    """Whether the trainings differ by more than chance, and by enough to matter."""
    matters = MIN_RATE_GAP if unit else mean_threshold(estimate.value)
    return estimate.trainings_differ and max(estimate.deviations) - min(estimate.deviations) >= matters


def by_training(estimate: Estimate, unit: str) -> str:
    """`76%, 73% and 91%`."""
    scale = 100 if unit else 1
    digits = numbers.decimals(scale * (max(estimate.deviations) - min(estimate.deviations)))
    shown = [numbers.fixed(scale * each, digits, unit == numbers.POINTS) for each in estimate.by_training]
    return names.listing(f"{each}%" for each in shown) if unit == "%" else names.listing(shown) + unit


def disagreement(estimates: Iterable[tuple[str, Estimate, str]]) -> list[str]:
    """A sentence, if the trainings disagree on any of these. Each has its subject in words, and its unit."""
    found = [(what, estimate, unit) for what, estimate, unit in estimates if disagree(estimate, unit)]
    parts = [
        f"on {what}, which they put at {by_training(estimate, unit)}" for what, estimate, unit in found[:MOST_TOLD]
    ]
    parts += [f"and on {len(found) - MOST_TOLD} more"] if len(found) > MOST_TOLD else []
    return [f"The trainings disagree {'; '.join(parts)}. {MORE_TRAININGS}"] if found else []
