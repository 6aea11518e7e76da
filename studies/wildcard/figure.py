"""An estimate with its 95% interval, and how the README prints it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simcli.stats.estimate import Estimate


@dataclass(frozen=True)
class Figure:
    value: float  # NaN if unknown
    low: float
    high: float

    @classmethod
    def read(cls, data: Mapping[str, Any], key: str = "value") -> Figure:
        """From simcli's JSON, where null is unknown or unbounded."""
        parts = ((key, math.nan), ("low", -math.inf), ("high", math.inf))
        return cls(*(missing if data.get(name) is None else float(data[name]) for name, missing in parts))

    @classmethod
    def of(cls, estimate: Estimate) -> Figure:
        return cls(estimate.value, estimate.low, estimate.high)

    def less(self, amount: float) -> Figure:
        return Figure(self.value - amount, self.low - amount, self.high - amount)

    def columns(self) -> dict[str, float | None]:
        return {name: round(part, 5) if math.isfinite(part) else None for name, part in vars(self).items()}

    @property
    def percent(self) -> str:
        return self._text(100, "%")

    @property
    def points(self) -> str:
        return self._text(100, "", "+")

    @property
    def number(self) -> str:
        return self._text(1, "")

    def _text(self, factor: float, unit: str, sign: str = "") -> str:
        value, low, high = (factor * part for part in (self.value, self.low, self.high))
        if not all(map(math.isfinite, (value, low, high))):
            return f"at least {low:.2g}{unit}" if 0 < low < 100 else "at least 100" if low >= 100 else "unknown"
        digits = 0 if high - low >= 10 else 1 if high - low >= 0.2 else 2
        texts = [f"{part:{sign if round(part, digits) else ''}z.{digits}f}" for part in (value, low, high)]
        shown = [text.replace("-", "\N{MINUS SIGN}") for text in texts]
        return f"{shown[0]}{unit} ({shown[1]} to {shown[2]})"
