"""Gives the plans of a command their learned players, keeps those in its folder, and says what to make of them."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import pickle
from contextlib import AbstractContextManager
from dataclasses import replace

from simcli.errors import InputError
from simcli.experiments.judging import Judging, can_be_challenged, judged
from simcli.inputs import names
from simcli.learning.cache import Slot
from simcli.learning.courses import setting_of
from simcli.learning.player_file import unpack
from simcli.learning.trainer import Trainer
from simcli.learning.training import Advance
from simcli.learning.work import Activity, Arena
from simcli.loading.players import Player, find_player
from simcli.loading.source import Source
from simcli.plans.metadata import RunMetadata
from simcli.plans.plan import Plan
from simcli.report.console import Console
from simcli.running.local.worker import Task
from simcli.running.row_source import LiveRows
from simcli.running.runner import check_kind
from simcli.storage.folder import LEARNED, player_name, safe_name
from simcli.storage.rows import Rows
from simcli.storage.worker_notes import WorkerNotes
from simcli.supervision import data_files

RANDOM_GAMES = 8  # in each of two tasks


class _TrialTask(Task):
    def files_used(self, plan: Plan) -> data_files.Digests:
        return plan.game.files_used()


class LearnedPlayers:
    def __init__(self, arena: Arena, console: Console, row_source: LiveRows, usual: Plan, notes: WorkerNotes) -> None:
        self._notes = notes
        self.arena, self._console, self._row_source, self._folder = arena, console, row_source, row_source.folder
        self.trainer, self._usual = Trainer(arena, self, usual), usual
        self._trials: dict[str, tuple[str, dict[str, str]]] = {}
        self._judgings: dict[str, Judging] = {}  # by the player's label
        self.misfits: dict[str, str] = {}  # by label: a sentence on a saved player that meets other rules

    def supplied(self, plan: Plan) -> Plan:
        def filled(player: Player) -> Player:
            if player.weights:
                self._note_misfit(player, plan)
            elif player.lesson is not None:
                player = replace(player, weights=self.trainer.players(plan, player.lesson))
            for content in player.weights:
                self._store(content)
            return player

        return replace(plan, players=tuple(map(filled, plan.players)), against=tuple(map(filled, plan.against)))

    def judging(self, player: Player) -> Judging | None:
        """Challenges a learned player, once. None for any other."""
        if player.label not in self._judgings and can_be_challenged(player, self._usual):
            plan = self.supplied(replace(self._usual, players=(player,), against=self._usual.everybody))
            self.challenge(plan.players[0], plan)
        return self._judgings.get(player.label)

    def challenge(self, judge: Player, plan: Plan) -> Judging:
        showing = functools.partial(self.showing, Activity.CHALLENGING)
        return self._judgings.setdefault(judge.label, judged(self.trainer, plan, judge, showing))

    def _note_misfit(self, player: Player, plan: Plan) -> None:
        handicap = {name: getattr(self._usual, name) for name in ("forbid", "forbid_everyone", "give")}
        info, now = unpack(player.weights[0]).info, setting_of(replace(plan, **handicap))
        if info.code not in (plan.game.digest, _digest_of_text(plan.game)):
            what = "for another version of this game's code or cards"
        elif edited := data_files.edited(info.files, plan.game.folder):
            what = f"for another version of this game's code or cards ({edited[0]} has changed)"
        elif info.settings and now not in info.settings:
            then = max(info.settings, key=lambda each: (each.rules == now.rules, each.seats == now.seats))
            keys = [key for key in {**then.rules, **now.rules} if then.rules.get(key) != now.rules.get(key)]
            what = f"under other rules ({', '.join(keys[:4])}{', ...' * (len(keys) > 4)})"
            if not keys:
                what = (
                    f"at {names.counted(then.seats, 'seat')}" if then.seats != now.seats else "with other bans or gifts"
                )
        else:
            return
        self.misfits.setdefault(
            player.label,
            f"Warning: {player.file or player.label} was trained {what}, and has not adapted to these games. "
            "-p learned gives a player that has.",
        )

    def _store(self, content: bytes) -> None:
        name = player_name(hashlib.sha256(content).hexdigest())
        if self._folder is not None and not (self._folder.path / name).exists():
            self._folder.write(name, content)

    # What the trainer asks of its host.

    def trial(self, plan: Plan) -> tuple[str, dict[str, str]]:
        players = (find_player("random", plan.about.name),)
        trial = Plan(plan.game, plan.seats, plan.preset, plan.rules, players, 2 * RANDOM_GAMES, measured=False)
        if (known := repr((plan.game, plan.seats, plan.rules))) not in self._trials:
            digest, metadata, seconds = hashlib.sha256(), RunMetadata.of(trial), self.arena.move_timeout
            tasks = [_TrialTask(pickle.dumps(trial), at, RANDOM_GAMES, False, seconds) for at in (1, RANDOM_GAMES + 1)]
            files: dict[str, str] = {}
            for chunk in list(self.arena.executor.run(tasks)):
                if chunk.failure is not None:
                    self._fail(trial)
                check_kind(Rows.of(chunk, metadata))
                digest.update(chunk.games + chunk.seats)
                files |= chunk.data_files
            self._trials[known] = digest.hexdigest(), files
        return self._trials[known]

    def _fail(self, trial: Plan) -> None:
        """Plays the random games again as a stored plan, so that the error names a game that can be replayed."""
        name = safe_name(f"random_games_{len(self._row_source.plans)}")
        self._row_source.plans[name] = trial
        for _ in self._row_source.sequential([name]):
            pass
        raise InputError("Some random games failed, and then did not when they were played again. Run simcli check.")

    def kept(self, key: str) -> bytes | None:
        digest = self._folder.header.get(LEARNED, {}).get(key) if self._folder else None
        with contextlib.suppress(InputError):
            return self._folder.player(digest) if self._folder and digest else None
        return None

    def keep(self, slot: Slot, content: bytes) -> None:
        if self._folder is not None:
            self._store(content)
            files, home = unpack(content).info.files, slot.game.folder
            self._notes.add_files({data_files.path_of(name, home): digest for name, digest in files.items()})
            known = self._folder.header.get(LEARNED, {})
            self._folder.save(**{LEARNED: {**known, slot.key: hashlib.sha256(content).hexdigest()}})

    def showing(self, activity: Activity) -> AbstractContextManager[Advance]:
        # Where players were named, and none of them learns, the command itself has asked for one.
        return self._console.training(activity, any(each.lesson for each in self._usual.everybody))


def _digest_of_text(game: Source) -> str:
    """What the earliest players of format 1 hold in place of `Source.digest`."""
    stored = {key: value for key, value in game.stored().items() if key not in ("path", "text", "digest")}
    return hashlib.sha256(json.dumps([stored, {}]).encode()).hexdigest()
