"""The document of `value`."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from simcli.commands.value.result import Rate, ValueRecord, Values, depends_on_players
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings, measure_text, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, Document, Plot, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
    rates = [[rate.card, rate.per, rate.listed, *_implied(rate), rate.verdict] for rate in values.rates]
    result.files = {
        "values.csv": [["card", "value", "low", "high"], *cards],
        "rates.csv": [["card", "per", "listed", "implied", "low", "high", "verdict"], *rates],
        "summary.csv": [
            SUMMARY_HEADING,
            *(["cards", row[0], "value", *row[1:]] for row in cards),
            *(["rates", f"{rate.card} per {rate.per}", "implied", *_implied(rate)] for rate in values.rates),
        ],
    }
    result.assumed = metadata.assumed
    if not values.games:
        return result
    base = numbers.with_interval(values.baseline, measure_text.payoff_units(metadata)[0])
    rows = [[card, *numbers.change_parts(value, _unit(values))] for card, value in values.cards.items()]
    result.tables = [
        Table(
            f"What one more card adds to a {_payoff(values)} of {base}",
            ["card", _unit(values).strip() or "change", INTERVAL],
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
            *(_rate_sentence(rate, record.bank) for rate in values.rates if not rate.is_disputed),
            *(_dispute(rate, by_judge, record.bank) for rate in values.rates if rate.is_disputed),
            *_disputed_cards(by_judge),
            *_card_sentences(values, metadata),
        ]
        result.plots = [_cards_plot(values)]
    if values.rates:
        rows = [[f"{r.card} per {r.per}", f"{r.listed:.4g}", *_implied_parts(r), r.verdict] for r in values.rates]
        result.tables.append(
            Table("Exchange rates", ["rate", "listed", "implied by play", INTERVAL, "listed is"], rows)
        )
        result.plots.insert(0, _rates_plot(values))
    for label, other in list(by_judge.items())[1:]:
        rows = [[card, *numbers.change_parts(value, _unit(other))] for card, value in other.cards.items()]
        rows += [[f"{rate.card} per {rate.per}", *_implied_parts(rate)] for rate in other.rates]
        title = f"A second opinion, from {names.counted(other.games, 'game')} with {label} in every seat"
        result.tables.append(Table(title, ["card or rate", "value", INTERVAL], rows))
    result.findings += [f"The strongest player at hand is {label}." for label in list(record.judges)[:1]]
    result.notes = [
        "These are values for one more card at the start of the game, for these players. A card that comes later, "
        "or to other players, may be worth more or less.",
        *(caveat.sentence for caveat in metadata.caveats),
    ]
    if record.needs_give:
        result.findings.append(f"Only numbers were valued. {record.needs_give}")
    return result


def _unit(values: Values) -> str:
    return numbers.POINTS if values.is_rate else ""


def _payoff(values: Values) -> str:
    return "win rate" if values.is_rate else "score"


def _implied(rate: Rate) -> list[float]:
    return [each if math.isfinite(each) else math.nan for each in (rate.implied.value, *rate.implied.bounds())]


def _implied_parts(rate: Rate) -> tuple[str, str]:
    low, high = rate.implied.bounds()
    if _does_harm(rate):
        return numbers.NO_VALUE, f"{rate.card} does not help"
    if rate.implied.bounded:
        digits = numbers.decimals((high - low) / 2)
        return numbers.fixed(
            rate.implied.value, digits
        ), f"{numbers.fixed(low, digits)} to {numbers.fixed(high, digits)}"
    return numbers.NO_VALUE, f"{_at_least(low)} or more, unbounded" if math.isfinite(low) else "unbounded"


def _does_harm(rate: Rate) -> bool:
    return rate.implied.bounded and rate.implied.bottom.value < 0


def _at_least(bound: float) -> str:
    """Rounded down to two digits."""
    step = 10.0 ** (math.floor(math.log10(bound)) - 1)
    return f"{math.floor(bound / step) * step:,g}"


def _rate_sentence(rate: Rate, bank: str) -> str:
    per, card, (implied, span), low = rate.per, rate.card, _implied_parts(rate), rate.implied.bounds()[0]
    gives = f"{bank} gives {rate.listed:.4g}"
    verdict = {"about right": ": about right", "inconclusive": ""}.get(rate.verdict, f": {rate.verdict}")
    if _does_harm(rate):
        return f"One more {card} does not help its owner, so no amount of it is worth a {per}; {gives}."
    if rate.implied.bounded:
        return f"A {per} is worth {implied} {card} ({span}), and {gives}{verdict}."
    unclear = f"one more {card} cannot be told from nothing"
    if math.isfinite(low):
        worth = f"A {per} is worth at least {_at_least(low)} {card}, and {gives}{verdict}."
        return f"{worth} The interval is unbounded, since {unclear}."
    return f"What a {per} is worth in {card} is unbounded, since {unclear}; {gives}. More games may settle it."


def _dispute(rate: Rate, by_judge: dict[str, Values], bank: str) -> str:
    opinions = []
    for label, values in by_judge.items():
        own = next(each for each in values.rates if each.card == rate.card)
        opinions.append("{} ({}) with {}".format(*_implied_parts(own), label).replace(f"{numbers.NO_VALUE} (", "(", 1))
    worth = f"What a {rate.per} is worth in {rate.card} depends on the players"
    return f"{worth}: {names.listing(opinions)}. {bank[:1].upper()}{bank[1:]} gives {rate.listed:.4g}."


def _disputed_cards(by_judge: dict[str, Values]) -> list[str]:
    """Those that harm one good player, and help another."""
    lines, judges = [], by_judge.values()
    for card in dict.fromkeys(card for values in judges for card in values.harmful):
        if any(card in values.significant and values.cards[card].value > 0 for values in judges):
            worths = (
                f"{numbers.with_interval(values.cards[card], _unit(values), True)} with {label}"
                for label, values in by_judge.items()
            )
            lines.append(f"Whether {card} helps depends on the players: {names.listing(worths)}.")
    return lines


def _card_sentences(values: Values, metadata: RunMetadata) -> list[str]:
    def worth(card: str) -> str:
        return numbers.with_interval(values.cards[card], _unit(values), signed=True)

    lines = [f"One more {card} harms its owner: {worth(card)}." for card in values.harmful]
    idle = [card for card, value in values.cards.items() if max(-value.low, value.high) < values.min_harm]
    if idle and not values.obstacle:
        least = "half a percentage point" if values.is_rate else f"{values.min_harm:.2g}"
        lines.append(f"Worth less than {least} either way: {names.listing(idle)}.")
    best = _best(values)
    return [
        f"One more {best} {_adds(values)} to {measure_text.payoff_of(metadata, 'its owner')}: {worth(best)}."
        if best
        else _cards_title(values) + ".",
        *lines,
    ]


def _adds(values: Values) -> str:
    return "adds most" if len(values.cards) > 1 else "adds"


def _best(values: Values) -> str | None:
    best = max(values.cards, key=lambda card: values.cards[card].value)
    return best if best in values.significant and values.cards[best].value > 0 else None


def _cards_title(values: Values) -> str:
    if best := _best(values):
        return (
            f"One more {best} {_adds(values)}: {numbers.value(values.cards[best], _unit(values))} of {_payoff(values)}"
        )
    return "No card clearly helps its owner"


def _cards_plot(values: Values) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        colours = [figures.colour(0 if value.value >= 0 else 1) for value in values.cards.values()]
        figures.bars(axes, values.cards, _unit(values), colours, signed=True)
        axes.axvline(0, color=figures.INK, linewidth=0.8)
        unit = " (percentage points)" if values.is_rate else ""
        axes.set_xlabel(f"change in {_payoff(values)} for one more at the start{unit}")

    return Plot(
        "values",
        _cards_title(values),
        draw,
        (7.0, 1.7 + len(values.cards) * figures.row_height(list(values.cards), 0.3)),
    )


def _rates_plot(values: Values) -> Plot:
    rates, per = values.rates, values.rates[0].per
    wrong = [rate for rate in rates if rate.verdict in ("too few", "too many")]
    title = f"A {per} buys " + names.listing(
        f"{rate.verdict.replace('few', 'little').replace('many', 'much')} {rate.card}" for rate in wrong
    )
    if not wrong:
        right = all(rate.verdict == "about right" for rate in rates)
        title = "The listed rates are about right" if right else "No listed rate is clearly wrong"
        title = "Whether the rates are right depends on the players" if any(r.is_disputed for r in rates) else title

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        marks = [each for rate in rates for each in (rate.listed, *_implied(rate)) if each > 0]
        left, right = min(marks) / 2, max(marks) * 3
        for row, rate in enumerate(rates):
            (low, high), (implied_text, span) = rate.implied.bounds(), _implied_parts(rate)
            middle = math.sqrt(left * right)
            if high > 0 and math.isfinite(low) and not _does_harm(rate):
                ends = [max(low, left), min(high, right)]
                middle = math.sqrt(ends[0] * ends[1])
                point, mark = (rate.implied.value, "o") if rate.implied.bounded else (right, ">")
                axes.plot(ends, [row, row], color=figures.colour(0), linewidth=2.5)
                axes.plot([point], [row], mark, color=figures.colour(0), markersize=5, clip_on=False, zorder=4)
            text = span if implied_text == numbers.NO_VALUE else f"{implied_text} ({span})"
            axes.annotate(text, (middle, row), (0, 9), textcoords="offset points", ha="center", fontsize=9)
        (listed,) = axes.plot(
            [rate.listed for rate in rates], range(len(rates)), "D", color=figures.colour(1), markersize=8
        )
        (implied,) = axes.plot([], [], "o-", color=figures.colour(0))
        axes.set_xscale("log")
        axes.set(xlim=(left, right), ylim=(len(rates) - 0.5, -0.7))
        figures.plain_log_ticks(axes, left, right)
        axes.set_yticks(range(len(rates)), [figures.label(rate.card) for rate in rates])
        axes.set_xlabel(f"cards that one {per} is worth (logarithmic)")
        axes.legend(
            [listed, implied],
            ["listed", "implied by play, with its 95% interval"],
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=2,
        )
        axes.grid(axis="x")

    return Plot("rates", title, draw, (7.0, 2.0 + 0.6 * len(rates)))
