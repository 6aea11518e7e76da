"""What `decks` stores."""

from __future__ import annotations

import msgspec

from simcli.experiments.decks.result import Metagame


class DecksRecord(msgspec.Struct):
    picks: bool  # the strongest player at hand plays every seat
    judge: str = ""
    metagame: Metagame | None = None
    files: dict[str, str] = {}  # by the name of a deck that was found: its list in the folder
    run: str = ""  # the commands to go on with
    tune: str = ""
