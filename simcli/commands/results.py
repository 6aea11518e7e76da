"""What `simcli.run` and `simcli.load_results` return."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simcli.report import terminal
from simcli.report.document import CsvRows, Document
from simcli.storage.csv_cells import csv_text
from simcli.storage.reader import read_frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """Each CSV file of a command as a DataFrame of that name, such as `results.games`, and its JSON as `data`.

    `results["seats"]` is short for `results.data["seats"]`. Printing it gives the command's terminal output.
    """

    tables: dict[str, pd.DataFrame]
    data: dict[str, Any]
    folder: Path | None
    _text: str = field(default="")

    @classmethod
    def of(cls, document: Document, folder: Path | None, tables: dict[str, pd.DataFrame]) -> Results:
        small = {name.removesuffix(".csv"): _frame(rows) for name, rows in document.files.items()}
        text = f"{terminal.heading(document.title, document.setup)}\n\n{terminal.body(document)}"
        return cls({**tables, **small}, document.data, folder, text)

    def __getattr__(self, name: str) -> Any:
        tables, data = vars(self).get("tables", {}), vars(self).get("data", {})
        if name in tables:
            return tables[name]
        if name in data:
            return data[name]
        raise AttributeError(f"These results have no '{name}'. They have: {', '.join({**tables, **data})}.")

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables, *self.data]

    def __repr__(self) -> str:
        return self._text


def _frame(rows: CsvRows) -> pd.DataFrame:
    """As in the CSV file, but names that look like numbers or flags, such as `007`, stay texts."""
    import pandas as pd

    frame = read_frame(csv_text(rows).encode())
    for heading, cells in zip(frame.columns, zip(*rows[1:], strict=True), strict=False):
        if any(cells) and all(isinstance(cell, str | None) for cell in cells):
            frame[heading] = pd.Series([cell or math.nan for cell in cells], dtype=str)
    return frame
