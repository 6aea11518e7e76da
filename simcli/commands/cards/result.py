"""What a run of `cards` stores."""

from __future__ import annotations

import msgspec

from simcli.experiments.cards.result import Study


class CardsRecord(msgspec.Struct):
    cards: list[str]  # those to report
    picks: bool  # the strongest player at hand judges, in every seat
    rules: list[str]  # the arguments for the game, its rules and its players
    study: Study | None = None
