"""`value`: what is one more of each card worth, and are the exchange rates right?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from simcli.commands import study
from simcli.commands.command_lines import plan_arguments
from simcli.commands.options import RunOptions
from simcli.commands.results import Results
from simcli.commands.scope import command
from simcli.commands.session import split_options
from simcli.commands.value import report as value_report
from simcli.commands.value import result as analysis
from simcli.loading.games import GameSpec
from simcli.plans.metadata import RunMetadata
from simcli.plans.options import PlanOptions
from simcli.report.document import Document
from simcli.running.row_source import RowSource

Cards = str | Iterable[str] | None


def value(game: GameSpec, card: Cards = None, *, cards: Cards = None, **options: Any) -> Results:
    """Gives one player one more of each card, and returns `values` and `rates` as DataFrames.

    `card` (or `cards`) picks cards. The other keywords are those of `simcli.run`; `games` counts for each card.
    """
    return execute(*split_options({"game": game, **options}), _listed(card) + _listed(cards)).results()


@command
def execute(options: PlanOptions, run_options: RunOptions, cards: Cards) -> study.Studied:
    plan, wanted = options.plan(), _listed(cards)
    plans, setting = analysis.design(plan, wanted)
    words = plan_arguments(plan, options) + [word for card in setting["cards"] if wanted for word in ("--card", card)]
    asked = {"--card": list(setting["cards"])}
    return study.execute(
        study.Study("value", plan, words, plans, {}, setting, value_report.heading, report, asked), run_options
    )


def report(row_source: RowSource, metadata: RunMetadata, setting: Mapping[str, Any]) -> tuple[Document, dict[str, Any]]:
    values = analysis.measure(row_source, setting)
    return value_report.document(values, metadata, setting), values.as_json()


def _listed(cards: Cards) -> list[str]:
    texts = [cards] if isinstance(cards, str) else cards or ()
    return [name.strip() for text in texts for name in text.split(",")]
