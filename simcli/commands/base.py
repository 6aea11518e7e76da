"""What a command that plays must supply to the driver."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from simcli.loading.players import Player
from simcli.plans import records
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.running.row_source import RowSource

if TYPE_CHECKING:
    from simcli.commands.session import Session

Record = TypeVar("Record")


class Command(Generic[Record]):
    """A subclass takes the `PlanOptions` and its own options in `__init__`, checks them, and sets these attributes.

    Its record holds all that its report needs besides the games. The record is stored in `run.json`, so that
    `simcli report` can make the same document later without running a game's or a user's code.
    """

    record_type: type[Record]
    record_key: ClassVar[str | None] = "setting"  # where `run.json` holds the record; None is among its own keys
    stores_results: ClassVar[bool] = True

    plays = True  # False if it only reads stored games
    plan: Plan  # as it was typed
    record: Record
    arguments: list[str]  # those that repeat the command
    own_options: Mapping[str, Any] = {}  # by what to call them. A stored run is resumed only if they are the same.
    plans: Mapping[str, Plan] = {}  # those that are known before play, by the name of their subfolder
    run_arguments: Mapping[str, list[str]] = {}  # for each of those that `simcli run` could play, its arguments

    @functools.cached_property
    def metadata(self) -> RunMetadata:
        return RunMetadata.of(self.plan)

    def heading(self) -> Document:
        """The title and the opening lines, which are printed before play."""
        raise NotImplementedError

    def judges(self) -> Sequence[Player]:
        """The players that its results rest on."""
        return self.plan.everybody

    def play(self, session: Session) -> Document:
        """A plan is played when `report` asks for its rows. A search overrides this, and first fills in its record."""
        as_stored = records.load(self.record_type, records.dump(self.record))
        return self.report(session.row_source, self.metadata, as_stored)

    def so_far(self) -> Document | None:
        """What to show after Ctrl-C, if anything."""
        return None

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: Record) -> Document:
        """From games that are being played, or from stored ones."""
        raise NotImplementedError
