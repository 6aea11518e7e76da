"""The document of `play`."""

from __future__ import annotations

from simcli.commands.play.result import PlayRecord
from simcli.plans.metadata import RunMetadata
from simcli.report import headings, numbers
from simcli.report.document import INTERVAL, Document, Table


def heading(metadata: RunMetadata) -> Document:
    return Document(metadata.title, headings.game_lines(metadata))


def document(metadata: RunMetadata, record: PlayRecord) -> Document:
    result, unit = heading(metadata), "" if metadata.plays_for_score else numbers.POINTS
    mistakes = [
        {"decision": each.decision, "round": each.round, "seat": each.seat + 1, "action": each.action}
        | {"better": each.better, **each.cost.as_json("cost")}
        for each in record.mistakes
    ]
    result.data = {
        "game": metadata.game,
        "seed": record.seed,
        "players": record.players,
        "outcome": record.outcome,
        "winners": [seat + 1 for seat in record.winners],
        "scores": record.scores,
        "costliest_moves": mistakes,
    }
    heading_row = ["decision", "round", "seat", "action", "better", "cost", "low", "high"]
    result.files = {"costliest_moves.csv": [heading_row, *([*each.values()] for each in mistakes)]}
    result.findings, result.suggestions = [record.result or "The game is kept as it stands."], list(record.commands)
    if rows := [
        [f"{each.decision}, in round {each.round}", f"seat {each.seat + 1}: {each.action}", each.better]
        + [part.removesuffix(numbers.POINTS) for part in numbers.parts(each.cost, unit)]
        for each in record.mistakes
    ]:
        title = "Your costliest moves" + f", in{unit} of your chance of winning" * bool(unit)
        result.tables = [Table(title, ["decision", "played", "better", "cost", INTERVAL], rows, 3)]
        if any(each.cost.low <= 0 for each in record.mistakes):
            result.notes = ["A move whose interval reaches 0 may have been as good as the other."]
    elif record.is_reviewed:
        result.findings.append("No move of yours was found to be costly.")
    return result
