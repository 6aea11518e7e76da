"""The stages' results as tables, and the verdicts that are read off them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from wildcard.stages import Stage

Data = dict[str, Any]
FAIR_GAP = 0.03


def tables_of(found: Mapping[Stage, Data]) -> dict[str, pd.DataFrame]:
    """By the name of its CSV file."""

    def table(rows: Callable[[Data], Iterable[Data]], *commands: str) -> pd.DataFrame:
        return pd.json_normalize(
            [
                {"rules": stage.rules, "players": stage.players, "seats": stage.seats}
                | {key: value for key, value in row.items() if not isinstance(value, list)}
                for stage, data in found.items()
                if stage.command in commands
                for row in rows(data)
            ],
            sep="_",
        )

    def lengths(data: Data) -> list[Data]:
        undecided = 1 - data["outcomes"]["win"] / data["games"]
        return [{"games": data["games"], "median_rounds": data["rounds"]["median"], "undecided": undecided}]

    def claims(data: Data) -> list[Data]:
        columns = ("kind", "subject", "message")
        return [
            {"verdict": verdict} | {key: claim[key] for key in columns}
            for verdict in ("findings", "inconclusive")
            for claim in data[verdict]
        ]

    def steps(data: Data) -> list[Data]:
        measured = {str(at): step["rates"] for at, step in enumerate(data["rate_steps"])} | {"final": data["rates"]}
        return [{"step": step} | rate for step, rates in measured.items() for rate in rates]

    def spans(data: Data) -> list[Data]:
        return [{"card": card["card"]} | span for card in data["cards"] for span in card["by_round"]]

    return {
        "rates": table(lambda data: data["rates"], "value"),
        "rate_steps": table(steps, "tune"),
        "by_round": table(spans, "value"),
        "exchanges": table(lambda data: data["exchanges"], "value"),
        "seats": table(lambda data: data["seats"], "run"),
        "lengths": table(lengths, "run"),
        "faults": table(claims, "balance"),
        "cards": table(lambda data: data["cards"], "cards"),
    }


def fairness(seats: pd.DataFrame) -> str:
    """The largest gap of some rows of `seats`, and its verdict. Only a whole interval meets or misses the goal."""
    gap, low, high = (seats[column] - seats["fair_share"] for column in ("win_rate", "low", "high"))
    verdict = "fair" if max(-low.min(), high.max()) <= FAIR_GAP else "inconclusive"
    verdict = "unfair" if max(low.max(), -high.min()) > FAIR_GAP else verdict
    return f"{100 * gap.abs().max():.1f}, {verdict}"


def implied(rate: Any) -> str:
    """A row of `rates` in words."""
    if pd.isna(rate.implied) or pd.isna(rate.high):
        return f"over {int(rate.low)}" if rate.low >= 1 else "unknown"
    digits = 1 if rate.high < 20 else 0
    return f"{rate.implied:.{digits}f} ({rate.low:.{digits}f} to {rate.high:.{digits}f})"
