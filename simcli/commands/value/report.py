"""The document of `value`."""

from __future__ import annotations

import math
from dataclasses import replace

from simcli.commands.value import plots, words
from simcli.experiments.exchanges.rates import Rate
from simcli.experiments.exchanges.result import ValueRecord, Values, depends_on_players
from simcli.experiments.exchanges.trials import FIGURES
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import headings, judging_text, measure_text, numbers, rate_plots, rate_text
from simcli.report.document import INTERVAL, SUMMARY_HEADING, CsvRows, Document, Table
from simcli.stats.estimate import Estimate


def heading(metadata: RunMetadata, record: ValueRecord, games: int) -> Document:
    count = names.counted(games, "game")
    receiver = "each player in turn" if record.rotate_gift else metadata.players[0]
    judge = next(iter(record.judges), "")
    lines = headings.strongest_lines(metadata, judge) if record.picks else headings.setup_lines(metadata)
    lines = [*lines, f"The extra card goes to {receiver}, on the same deals as without it."]
    if record.picks:
        count = count if record.judges else f"up to {count}"
    cards = f"each of {len(record.cards)} cards" if len(record.cards) > 1 else "one card"
    return Document(headings.headline(metadata, f"{count} for {cards}"), lines)


def document(by_judge: dict[str, Values], metadata: RunMetadata, record: ValueRecord) -> Document:
    values = next(iter(by_judge.values()))
    alike = list(zip(*(each.rates for each in by_judge.values()), strict=True))
    values = replace(values, rates=[replace(rates[0], is_disputed=depends_on_players(rates)) for rates in alike])
    result = heading(metadata, record, values.games)
    result.data = {**headings.identity(metadata), **values.as_json()}
    players = [[label] if label else metadata.strategies for label in by_judge]
    for key in ("cards", "rates"):
        figures_by_judge = zip(*(each.as_json()[key] for each in by_judge.values()), strict=True)
        for entry, own in zip(result.data[key], figures_by_judge, strict=True):
            entry["players"] = players[0]
            entry["by_players"] = [{"players": who, **each} for who, each in zip(players, own, strict=True)]
    cards = [[card, value.value, *value.bounds()] for card, value in values.cards.items()]
    rates = [
        [rate.card, rate.per, rate.listed, *words.implied(rate.implied), rate.verdict, *(rate.works or [math.nan] * 2)]
        for rate in values.rates
    ]
    result.files = {
        "values.csv": [["card", "value", "low", "high"], *cards],
        "rates.csv": [
            ["card", "per", "listed", "implied", "low", "high", "verdict", "works_low", "works_high"],
            *rates,
        ],
        "rate_trials.csv": _trials_file(values),
        **_files_of_play(values),
        "summary.csv": [
            SUMMARY_HEADING,
            *(["cards", row[0], "value", *row[1:]] for row in cards),
            *(
                ["rates", f"{rate.card} per {rate.per}", "implied", *words.implied(rate.implied)]
                for rate in values.rates
            ),
        ],
    }
    result.assumed = metadata.assumed
    if not values.games:
        return result
    does = "adds to" if metadata.payoff_sign > 0 else "takes off"
    base = numbers.with_interval(values.baseline, measure_text.payoff_units(metadata)[0])
    rows = [[card, *numbers.change_parts(value, words.unit(values))] for card, value in values.cards.items()]
    result.tables = [
        Table(
            f"What one more card at the start {does} a {words.payoff(values)} of {base}",
            ["card", words.unit(values).strip() or "change", INTERVAL],
            rows,
        )
    ]
    if values.obstacle:
        result.equal_player = values.obstacle.best
        result.findings = [values.obstacle.sentence("what a card is worth, unless it is enough to change that")]
        known = {card: value for card, value in values.cards.items() if value.known}
        values = replace(values, cards=known, rates=[rate for rate in values.rates if rate.implied.top.known])
    if values.cards:
        result.findings += [
            *(f"{rate_text.verdict(rate, record.bank)} {rate_text.evidence(rate)}" for rate in values.rates),
            *(_dispute(rate, by_judge) for rate in values.rates if rate.is_disputed),
            *_disputed_cards(by_judge),
            *_card_sentences(values, metadata, record.is_weak),
        ]
        result.plots = [plots.at_deal(values)]
    result.tables += _tables_of_play(values)
    result.plots += [*plots.by_round(values), *plots.exchanges(values)]
    if values.rates:
        result.tables.append(_rates_table(values))
        result.plots.insert(0, rate_plots.ranges(values.rates))
    for label, other in list(by_judge.items())[1:]:
        rows = [[card, *numbers.change_parts(value, words.unit(other))] for card, value in other.cards.items()]
        rows += [
            [f"{rate.card} per {rate.per}", *rate_text.implied_parts(rate.implied, rate.card)] for rate in other.rates
        ]
        title = f"A second opinion, from {names.counted(other.games, 'game')} with {label} in every seat"
        result.tables.append(Table(title, ["card or rate", "value", INTERVAL], rows))
    result.findings += [f"The strongest player at hand is {label}." for label in list(record.judges)[:1]]
    result.notes = [
        *_notes(values),
        *(caveat.sentence for caveat in metadata.caveats),
    ]
    if record.needs_give:
        result.findings.append(f"Only numbers were valued. {record.needs_give}")
    return result


def _notes(values: Values) -> list[str]:
    notes = ["These values hold for these players. To others, a card may be worth more or less."]
    notes += judging_text.disagreement(
        (f"the value of {card}", each, words.unit(values)) for card, each in values.cards.items()
    )
    if values.in_play.exchanges:
        notes.append(
            "An exchange's gain in an average round is the worth of what it gives, less that of what it takes. "
            "Its gain when chosen is what a player who wants it loses if it is refused for that round."
        )
    if values.in_play.failure:
        notes.append(f"Some cards were valued only at the start, since a later gift failed. {values.in_play.failure}")
    return notes


def _files_of_play(values: Values) -> dict[str, CsvRows]:
    spans = [
        [card, each.first, each.last, each.worth.value, *each.worth.bounds()]
        for card, worth in values.in_play.cards.items()
        for each in worth.by_round
    ]
    exchanges = [
        [each.offer, each.offered, each.made]
        + [number for gain in (each.on_average, each.when_chosen) for number in (gain.value, *gain.bounds())]
        for each in values.in_play.exchanges
    ]
    gains = [f"{name}{end}" for name in ("on_average", "when_chosen") for end in ("", "_low", "_high")]
    return {
        "by_round.csv": [["card", "first_round", "last_round", "value", "low", "high"], *spans],
        "exchanges.csv": [["exchange", "offered", "made", *gains], *exchanges],
    }


def _tables_of_play(values: Values) -> list[Table]:
    in_play, unit = values.in_play, words.unit(values)

    def change(estimate: Estimate) -> str:
        return "{} ({})".format(*numbers.change_parts(estimate, unit)) if estimate.known else numbers.NO_VALUE

    cards = [[card, *numbers.change_parts(worth.overall, unit)] for card, worth in in_play.cards.items()]
    exchanges = [
        [each.offer, f"{each.made:.2f}".replace("nan", "-"), change(each.on_average), change(each.when_chosen)]
        for each in sorted(in_play.exchanges, key=lambda each: 0 if math.isnan(each.made) else -each.made)
    ]
    tables = [
        Table("What it adds in an average round", ["card", unit.strip() or "change", INTERVAL], cards),
        Table(
            "What each exchange gains" + f", in{unit}" * bool(unit),
            ["exchange", "made in a game", "in an average round", "when chosen"],
            exchanges,
        ),
    ]
    return [table for table in tables if table.rows]


def _trials_file(values: Values) -> CsvRows:
    rows: list[list[object]] = [["card", "per", "rate", "measure", "value", "low", "high", "faults"]]
    for rate in values.rates:
        for trial in rate.trials:
            start = [rate.card, rate.per, trial.rate]
            faults = rate_text.faults(rate, rate.range, trial.rate) if rate.range else ""
            figures = {name: getattr(trial, name) for name in FIGURES} | {
                f"use: {key}": each for key, each in trial.use.items()
            }
            rows += [[*start, name, each.value, *each.bounds(), faults] for name, each in figures.items()]
            rows += [[*start, "worth", *words.implied(trial.implied), faults]] if trial.implied else []
    return rows


def _rates_table(values: Values) -> Table:
    rows = [
        [
            f"{each.card} per {each.per}",
            each.verdict,
            rate_text.number(each.listed),
            rate_text.span(each),
            *rate_text.implied_parts(each.implied, each.card),
        ]
        for each in values.rates
    ]
    title = "Exchange rates, " + ("in an average round" if values.rates[0].in_play else "at the start of the game")
    return Table(title, ["rate", "verdict", "listed", "rates that work", "worth in play", INTERVAL], rows, 2)


def _dispute(rate: Rate, by_judge: dict[str, Values]) -> str:
    (first, _), (label, values) = by_judge.items()
    own = next(each for each in values.rates if each.card == rate.card)
    other = f"with {label} it is '{own.own_verdict}', and {rate_text.worth(own.implied, own)}"
    return f"The verdict on {rate.card} depends on the players. It holds for {first}, but {other}."


def _disputed_cards(by_judge: dict[str, Values]) -> list[str]:
    """Those that harm one good player, and help another."""
    lines, judges = [], by_judge.values()
    for card in dict.fromkeys(card for values in judges for card in values.harmful):
        if any(card in values.significant and values.cards[card].value > 0 for values in judges):
            worths = (
                f"{numbers.with_interval(values.cards[card], words.unit(values), True)} with {label}"
                for label, values in by_judge.items()
            )
            lines.append(f"Whether {card} helps depends on the players: {names.listing(worths)}.")
    return lines


def _card_sentences(values: Values, metadata: RunMetadata, is_weak: bool) -> list[str]:
    def worth(card: str) -> str:
        return numbers.with_interval(values.cards[card], words.unit(values), signed=True)

    lines = [f"One more {card} harms its owner: {worth(card)}." for card in values.harmful]
    idle = [card for card, value in values.cards.items() if max(-value.low, value.high) < values.min_harm]
    if idle and not values.obstacle:
        least = "half a percentage point" if values.is_rate else f"{values.min_harm:.2g}"
        lines.append(
            f"These players got less than {least} out of {names.listing(idle)}. Better players may get more."
            if is_weak
            else f"Worth less than {least} either way: {names.listing(idle)}."
        )
    best = words.best_card(values)
    return [
        f"One more {best} {words.adds(values)} to {measure_text.payoff_of(metadata, 'its owner')}: {worth(best)}."
        if best
        else words.cards_title(values) + ".",
        *lines,
    ]
