"""`tune`: what is the smallest change that fixes it?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from simcli.adapters.python_game.sheet_cells import number_in
from simcli.commands import driver
from simcli.commands.balance.checks import check_intended
from simcli.commands.balance.result import Diagnosis
from simcli.commands.base import Command
from simcli.commands.command_lines import (
    count_arguments,
    plan_arguments,
    vary_arguments,
)
from simcli.commands.options import Count, Keywords
from simcli.commands.results import Results
from simcli.commands.session import Session
from simcli.commands.tune import goals, harms, levers, report
from simcli.commands.tune.repricing import rates_of
from simcli.commands.tune.result import GoalResult, TuneRecord
from simcli.commands.tune.search import Tuner
from simcli.compiled import is_compiled
from simcli.errors import InputError
from simcli.experiments.budget import TRIAL_GAMES, usual_games
from simcli.experiments.exchanges.rate_rules import RateRules
from simcli.inputs import sheets, values
from simcli.loading.games import GameSpec, game_class
from simcli.loading.players import Player
from simcli.plans import grid
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.report.rules_text import changes_toml
from simcli.report.shell import command_line
from simcli.running.row_source import RowSource
from simcli.stats.summary import Summary
from simcli.storage.folder import Folder, safe_name

FILE = "rules.toml"
DEFAULT_TRIALS = 96
MAX_TRIALS = 5_000
NO_RATE_RULES = (
    "No rule sets an exchange rate, so tune has nothing to move. Make each amount a rule, such as Rule('wood_lot', 3), "
    "and use it both in offers() and in the exchange itself."
)

Goals = str | Iterable[str] | Mapping[str, Any] | None


def tune(
    game: GameSpec,
    vary: grid.Vary | None = None,
    goal: Goals = None,
    *,
    trials: Count = None,
    **options: Unpack[Keywords],
) -> Results:
    """Searches for the smallest change of the rules that meets the goals, and returns `met`, `rules` and `verified`.

    `games` counts the games of one trial. The other keywords are those of `simcli.run`.
    """
    return driver.execute("tune", game=game, vary=vary, goal=goal, trials=trials, **options).results()


class TuneCommand(Command[TuneRecord]):
    record_type = TuneRecord

    def __init__(
        self, options: PlanOptions, vary: grid.Vary | None = None, goal: Goals = None, trials: Count = None
    ) -> None:
        plan = options.plan_for_judges(TRIAL_GAMES[0])
        self.plan = plan = replace(plan, games=usual_games(TRIAL_GAMES, plan)) if options.games is None else plan
        self._options = options
        self._trials = DEFAULT_TRIALS if trials is None else values.to_count(trials, "--trials", 2, MAX_TRIALS)
        varied = grid.axes(vary, plan.rule_set()) if vary else {}
        check_intended(plan.about)
        self._goals = goals.parse(_texts(goal), self.metadata)
        of_prices = [each for each in self._goals if not varied and each.check.judges_costs]
        of_costs = [each for each in of_prices if levers.price_keys(plan, each.subject)]
        of_rates = [each for each in of_prices if self.metadata.offers and (each.is_about_rates or not each.subject)]
        rate_keys = RateRules(plan).keys if of_rates else []
        if not rate_keys and any(each.is_about_rates for each in of_rates):
            raise InputError(NO_RATE_RULES)
        settled = [each for each in of_prices if (rate_keys if each in of_rates else each in of_costs)]
        only_prices = settled and all(each in settled for each in self._goals if each.asked)
        chosen = {} if only_prices else levers.chosen(plan, varied)
        chosen = {key: listed for key, listed in chosen.items() if key not in rate_keys}
        self.record = TuneRecord(chosen, [each.name for each in self._goals], goals.ranges(self._goals, self.metadata))
        self.record.reprices, self.record.rate_keys = bool(of_costs), rate_keys
        about_roles = any(each.check.blames_role for each in self._goals) and self.metadata.roles
        self.record.blames = bool(about_roles and plan.about.sheet and not varied and not plan.about.levers)
        self.record.start_rates = {key: plan.rules[key] for key in rate_keys}
        self.arguments = [*plan_arguments(plan, options), *vary_arguments(varied)]
        self.arguments += [word for each in self._goals if each.asked for word in ("--goal", each.name)]
        self.arguments += ["--trials", str(self._trials), *count_arguments(plan)]
        self.own_options = {"--vary": chosen, "--goal": self.record.goals, "--trials": self._trials}

    def heading(self) -> Document:
        return report.heading(self.metadata, self.record)

    def play(self, session: Session) -> Document:
        folder, record = session.folder, self.record
        if folder is not None:
            folder.claim(FILE)
        tuner = Tuner(
            self.plan,
            self._goals,
            session.row_source,
            record,
            not self._options.names_players,
            self._options.games is None,
        )
        self._verify(tuner, tuner.search(self._trials, self._trials == DEFAULT_TRIALS))
        if folder is not None:
            folder.write(FILE, changes_toml(self.plan.rule_set().changed(record.rules), report.verdict(record)))
            self._copy_sheet(folder)
            after = replace(self._options, rules=str(folder.path / FILE), set=None)
            record.next = command_line(["balance", *plan_arguments(self.plan, after)])
        return super().play(session)

    def _copy_sheet(self, folder: Folder) -> None:
        sheet, rules = getattr(game_class(self.plan.game), "sheet", None), {**self.plan.rules, **self.record.rules}
        keys = {rule.key for rule in sheet.rules if number_in(rules[rule.key]) is not None} if sheet else set()
        if sheet is None or keys.isdisjoint(self.record.rules):
            return
        file = sheets.file_of(sheet.path)
        name = f"{safe_name(file.stem)}_repriced{file.suffix}"
        try:
            folder.write(name, sheet.with_values({key: rules[key] for key in keys}))
            self.record.sheet = str(folder.path / name)
        except InputError as error:
            self.record.no_sheet = str(error)

    def _verify(self, tuner: Tuner, change: dict[str, Any]) -> None:
        record, rules = self.record, self.plan.rule_set()
        context, claims, record.adapted, record.too_weak = tuner.verify(change)
        self._judges = context.judges
        line_up, diagnosis = context.main_table, Diagnosis.of([claim for each in claims.values() for claim in each])
        record.rules, record.was = change, {key: (rules.values[key], rules.rule(key).meaning) for key in change}
        record.verified = Summary.of(line_up.tally, context.row_source.totals(line_up.name), is_compiled()).as_json()
        record.offers = [str(each) for each in context.game.offers if record.rate_keys]
        record.rates = rates_of([claim for each in claims.values() for claim in each])
        record.learned_judge = context.ranked[0].lesson is not None
        record.cards = [each.cards for each in (tuner.start, context) if each.cards]
        if not self.metadata.kind.one_side:
            record.seats = [
                [*each.tables_for_sides()[0].tally.of_kind("seat").values()] for each in (tuner.start, context)
            ]
        record.harms = harms.found(self.plan, change, tuner.start, context)
        for name, own in claims.items():
            verdict, after = goals.verdict(own, diagnosis)
            record.verdicts.append(GoalResult(name, verdict, goals.verdict(tuner.before[name], Diagnosis())[1], after))

    def judges(self) -> Sequence[Player]:
        return self._judges

    @staticmethod
    def report(row_source: RowSource, metadata: RunMetadata, record: TuneRecord) -> Document:
        return report.document(metadata, record)


def _texts(goal: Goals) -> list[str]:
    if isinstance(goal, Mapping):
        return [f"{name}={span if isinstance(span, str) else ':'.join(map(str, span))}" for name, span in goal.items()]
    texts = [goal] if isinstance(goal, str) else list(goal or ())
    return [part for text in texts for part in ([text] if "=" in text or ":" in text else text.split(","))]
