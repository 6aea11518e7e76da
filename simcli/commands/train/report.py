"""The document of `train`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from simcli.commands.train.result import Habit, Strength, TrainRecord
from simcli.inputs import names
from simcli.learning.player_file import Assessment
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, Document, Plot, Table
from simcli.stats.estimate import json_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_HABITS = 24  # in the terminal and the plot


def heading(metadata: RunMetadata, record: TrainRecord) -> Document:
    what = f"training with {record.effort} effort" if record.effort else "training"
    lines = [line for line in headings.setup_lines(metadata)[1:] if "only plays itself" not in line]
    return Document(headings.headline(metadata, what), lines)


def document(strength: Strength, metadata: RunMetadata, record: TrainRecord) -> Document:
    result, found = heading(metadata, record), record.assessment
    key, unit = ("score", "") if metadata.is_scored else ("win_rate", "%")
    result.assumed, result.is_of_best_training = metadata.assumed, True
    result.data = {
        **headings.identity(metadata),
        "player": record.player,
        "games": record.games,
        "curve": [{"games": games, **rate.as_json(key)} for games, rate in strength.curve.items()],
        "against": [{"opponent": label, **rate.as_json(key)} for label, rate in strength.against.items()],
        "still_improving": found and found.still_improving,
        "exploitability": found and found.rival_gain.as_json("gain"),
        "habits": [_habit_data(habit) for habit in record.habits],
    }
    for name in ("curve", "against", "habits"):
        if rows := result.data[name]:
            result.files[f"{name}.csv"] = [list(rows[0]), *(list(row.values()) for row in rows)]
    against = (["against", label, key, *rate.as_json(key).values()] for label, rate in strength.against.items())
    result.files["summary.csv"] = [SUMMARY_HEADING, *against]
    if found is None or not strength.curve:
        return result
    rates = dict(strength.against)
    title = f"What learned wins from one seat, at a table of each other player ({metadata.seats} seats)"
    if metadata.kind.one_side:
        rates, title = {"learned": [*strength.curve.values()][-1], **rates}, "What a table of each player gets"
    rows = [[label, *numbers.parts(rate, unit)] for label, rate in rates.items()]
    result.tables = [Table(title, ["player", key.replace("_", " "), INTERVAL], rows), *_habit_tables(record.habits)]
    result.findings = [*_of_strength(found, metadata, record), *_of_habits(record.habits)]
    result.plots = [_curve_plot(strength, metadata, found), *([_habits_plot(record.habits)] if record.habits else [])]
    result.suggestions = [("To see the game as it plays it", record.next)] if record.next else []
    return result


def _habit_data(habit: Habit) -> dict[str, object]:
    numbers = {"share_of_offers": habit.share_of_offers, "first_round": habit.first_round.value}
    return {"option": habit.option, **habit.per_game.as_json("per_game")} | {
        key: json_number(value) for key, value in numbers.items()
    }


def _habit_tables(habits: list[Habit]) -> list[Table]:
    columns = ["option", "times a game", INTERVAL, "of its offers", "first in round"]
    rows = [
        [each.option, *numbers.parts(each.per_game), f"{each.share_of_offers:.0%}", numbers.value(each.first_round)]
        for each in habits
    ]
    tables = [Table("How it plays: what one seat chooses, among its equals", columns, rows[:MOST_HABITS])]
    rest = [Table("What it takes less often", columns, rows[MOST_HABITS:], in_terminal=False)]
    return tables * bool(rows) + rest * (len(rows) > MOST_HABITS)


def _of_strength(found: Assessment, metadata: RunMetadata, record: TrainRecord) -> list[str]:
    unit = numbers.POINTS if found.scale == 1 else ""
    late, rival = (numbers.with_interval(each, unit, signed=True) for each in (found.late_gain, found.rival_gain))
    more = " More effort would make it stronger." if found.still_improving else ""
    state = "It was still improving" if found.still_improving else "It was no longer clearly improving"
    lines = [f"It trained on {names.counted(record.games, 'game')}. {state}: the last third gave it {late}.{more}"]
    if metadata.kind.one_side:
        return [*lines, f"A copy that trained a little longer gained {rival}."]
    lines.append(
        f"A rival that trained briefly against it gained {rival} over a fair share. "
        "That is a lower bound on how far it can be exploited."
    )
    return lines + ["It mixes its play: a rival gained more against a copy that did not."] * record.mixes


def _of_habits(habits: list[Habit]) -> list[str]:
    shunned = [habit.option for habit in habits if habit.share_of_offers < 0.01]
    more = f", and {len(shunned) - 12} more" if len(shunned) > 12 else ""
    return [f"It takes these in under 1% of their offers: {', '.join(shunned[:12])}{more}."] if shunned else []


def _curve_plot(strength: Strength, metadata: RunMetadata, found: Assessment) -> Plot:
    def draw(figure: Figure) -> None:
        axes, scale = figure.subplots(), 1 if metadata.is_scored else 100
        figures.band(axes, [*strength.curve], [each.scaled(scale) for each in strength.curve.values()], 0, marker="o")
        label = "win rate (%) at a table of\nthe finished player"
        if metadata.kind.one_side:
            label = "the table's score" if metadata.is_scored else "the table's win rate (%)"
        axes.set(
            xlabel="games of training", ylabel=label, xlim=(0, None), ylim=(None if metadata.is_scored else 0, None)
        )
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="y")

    title = (
        "It was still improving at the end"
        if found.still_improving
        else "It was no longer clearly improving at the end"
    )
    return Plot("curve", title, draw)


def _habits_plot(habits: list[Habit]) -> Plot:
    shown = {habit.option: habit.per_game for habit in habits[:MOST_HABITS]}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        figures.bars(axes, shown, "", [figures.colour(0)] * len(shown))
        axes.set_xlabel("times that one seat chooses it in a game")

    height = 1.3 + figures.row_height(list(shown), 0.28) * len(shown)
    return Plot("habits", f"It chooses '{habits[0].option}' most often", draw, (7.0, height))
