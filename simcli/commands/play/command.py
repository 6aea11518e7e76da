"""`play`: a person takes a seat at the table."""

from __future__ import annotations

import contextlib
import itertools
import secrets
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from simcli.commands import driver
from simcli.commands.base import Command
from simcli.commands.command_lines import plan_arguments, replay_command
from simcli.commands.options import Names, PlayKeywords, listed_names
from simcli.commands.play import report
from simcli.commands.play.advice import Adviser
from simcli.commands.play.dialogue import Dialogue
from simcli.commands.play.live_game import LiveGame
from simcli.commands.play.result import PlayRecord
from simcli.commands.play.screen import Screen
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.errors import InputError
from simcli.experiments.budget import effort_for
from simcli.experiments.judges import Judges
from simcli.inputs import values
from simcli.learning import shipped
from simcli.loading.games import GameSpec
from simcli.loading.players import Player, PlayerSpecs, listed
from simcli.plans import records
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions, player_of, players_at_hand
from simcli.plans.plan import Plan
from simcli.report.document import Document
from simcli.report.headings import result_line
from simcli.report.shell import command_line
from simcli.running.row_source import RowSource
from simcli.storage.folder import HEADER, SITTING
from simcli.storage.reader import validating
from simcli.storage.sitting import PERSON, Sitting

RANKING = 0.25  # of the games with which `balance --effort quick` finds the best player


def play(
    game: GameSpec,
    seat: int | Iterable[int] | Names = None,
    against: PlayerSpecs = None,
    **options: Unpack[PlayKeywords],
) -> Results:
    """Plays one game, in which the moves of `seat` come from standard input. Seats count from 1, as on the screen."""
    seats, keywords = [seat] if isinstance(seat, int | str) else seat, {"seed": None, **options}
    return driver.execute("play", game=game, seat=[*map(str, seats or ())], against=against, **keywords).results()


class PlayCommand(Command[PlayRecord]):
    record_type = PlayRecord

    def __init__(self, options: PlanOptions, seat: Names = None) -> None:
        """The plan's players are the opponents. Without a seed, each game has a new deal."""
        options = replace(options, trainings=options.trainings or 1)  # a game needs only one
        self._is_seeded, self._picks = options.seed is not None, not listed(options.against)
        asked = replace(options, players=options.against, against=None)
        seats = replace(asked, players=None).plan(1).seats
        self.plan = replace(asked, seats=seats).plan(1, as_mix=not self._picks)
        people = sorted({values.to_whole(each, "--seat", 1, seats) - 1 for each in listed_names(seat) or ["1"]})
        if not self._picks and len(self.plan.players) > max(1, seats - len(people)) and not self.metadata.default_mix:
            raise InputError("--against names more players than there are free seats. Add --seats, or name fewer.")
        self.record = PlayRecord(people)
        typed = plan_arguments(replace(self.plan, players=(), mixed=False), replace(asked, players=None))
        self.arguments = [*typed, *(word for each in people if seat for word in ("--seat", str(each + 1)))]
        self.arguments += [word for each in self.plan.players if not self._picks for word in ("--against", each.spec)]
        self.arguments += ["--seed", str(self.plan.seed)] * self._is_seeded
        self.own_options = {"--seat": [each + 1 for each in people]}

    def heading(self) -> Document:
        return report.heading(self.metadata)

    def judges(self) -> Sequence[Player]:
        return ()

    def play(self, session: Session) -> Document:
        folder, record = session.folder, self.record
        session.console.way_round_training = " --against random skips it."
        sitting = None
        if folder is not None and SITTING in folder.header:
            with validating(folder.path / HEADER):
                sitting = records.load(Sitting, folder.header[SITTING])
        plan = self._seated(session, sitting)
        sitting = sitting or Sitting(plan.stored(), record.people)
        session.console.close()
        table = LiveGame(plan, record.people)
        table.replay(sitting.actions)
        adviser = Adviser(table)

        def save() -> None:
            sitting.actions = list(table.actions)
            if folder is not None:
                folder.save(**{SITTING: records.dump(sitting)})

        options = session.run_options
        screen = Screen(sys.stderr if options.json else options.stream or sys.stdout)
        record.players = [PERSON if seat in record.people else each.label for seat, each in enumerate(plan.players)]
        record.seed = plan.seed
        screen.say(", ".join(f"Seat {seat}: {label}" for seat, label in enumerate(record.players, 1)) + ".")
        with contextlib.suppress(EOFError, KeyboardInterrupt):
            Dialogue(table, adviser, screen, save).run()
            self._finish(table, adviser, screen)
        screen.say("")
        if folder is not None:
            record.commands = self._next(plan, session)
        return super().play(session)

    def _finish(self, table: LiveGame, adviser: Adviser, screen: Screen) -> None:
        state, record = table.state, self.record
        record.outcome, record.winners, record.scores = state.outcome, state.winners(), state.scores()
        record.result = result_line(state, record.players, table.decisions)
        if table.own and not state.game.why_no_samples:
            screen.say("\nThe game is over. Looking for your costliest moves...")
            record.mistakes, record.is_reviewed = adviser.mistakes(table.own), True

    def _seated(self, session: Session, sitting: Sitting | None) -> Plan:
        """The plan of the one game. A resumed one has its stored deal and players."""
        about, name = self.plan.about, self.plan.about.name
        if sitting is not None:
            assert session.folder is not None
            stored, at_hand = Plan.from_stored(sitting.plan), [*players_at_hand(self.plan), *self.plan.players]
            known = {each.label: each for each in [*at_hand, player_of("random", about, self.plan.game)]}
            seated = [
                replace(known[each.label], weights=tuple(map(session.folder.player, each.digests)), lesson=None)
                for each in stored.players
            ]
            return replace(self.plan, players=tuple(seated), seed=stored.seed, mixed=False, fixed_seats=True)
        opponents = list(self.plan.players)
        if self._picks:
            effort = effort_for(self.plan, "quick", None).scaled(RANKING)
            opponents = Judges(self.plan, effort, session.row_source, "judges_", picks=True).ranked[:1]
        adviser = next((each for each in opponents if not each.strategy(name).slow), None)
        if not self._picks and shipped.for_preset(self.plan) and not self.plan.rule_set().changes:
            adviser = player_of("learned", about, self.plan.game)
        adviser, others = adviser or player_of("random", about, self.plan.game), itertools.cycle(opponents)
        seated = [adviser if seat in self.record.people else next(others) for seat in range(self.plan.seats)]
        seed = self.plan.seed if self._is_seeded else secrets.randbelow(1_000_000)
        plan = replace(self.plan, players=tuple(seated), seed=seed, mixed=False, fixed_seats=True)
        return session.row_source.with_players(plan)

    def _next(self, plan: Plan, session: Session) -> list[tuple[str, str]]:
        assert session.folder is not None
        path = session.folder.path
        if self.record.outcome is None:
            return [("To go on", command_line(["play", *self.arguments, "--out", path, "--resume"]))]
        replay, at = replay_command(plan, path, 1), [each.decision for each in self.record.mistakes] or [1]
        commands = [
            ("To watch it again", "--html"),
            ("To save a position, for --from", f"--export position.json --at {at[0]}"),
        ]
        return [(purpose, f"{replay} {words}") for purpose, words in commands if replay]

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: PlayRecord) -> Document:
        return report.document(metadata, record)
