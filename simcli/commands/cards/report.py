"""The document of `cards`."""

from __future__ import annotations

import math

from simcli.commands.cards.result import CardsRecord
from simcli.experiments.cards.result import INCONCLUSIVE, TOO_CHEAP, TOO_DEAR, CardRow, Study
from simcli.experiments.cards.survey import NOT_IN_PLAY, OBJECT, STARTING
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import card_plots, card_text, headings, judging_text, measure_text, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, Document, Table
from simcli.report.shell import command_line
from simcli.stats.estimate import json_number

MOST_PRINTED = 40  # rows of the table in the terminal
MOST_TOLD = 8  # sentences of one kind


def heading(metadata: RunMetadata, record: CardsRecord) -> Document:
    judge = record.study.players[0] if record.study else ""
    lines = headings.strongest_lines(metadata, judge) if record.picks else headings.setup_lines(metadata)
    games = f", from {names.counted(record.study.games, 'game')}" if record.study else ""
    return Document(
        headings.headline(metadata, f"the worth of {names.counted(len(record.cards), 'card')}{games}"), lines
    )


def document(metadata: RunMetadata, record: CardsRecord) -> Document:
    result, study = heading(metadata, record), record.study
    result.data, result.assumed = {**headings.identity(metadata), "cards": [], "pairs": []}, metadata.assumed
    if study is None:
        return result
    wanted = set(record.cards)
    rows = sorted((row for row in study.cards if row.card in wanted), key=lambda row: _rank(row, study))
    cards, strong = [card_text.as_data(row, study) for row in rows], study.combinations()
    pairs = [
        {"cards": list(each.cards), **each.synergy.as_json("synergy"), "confirmed": each in strong}
        for each in study.pairs
    ]
    result.data |= {
        "games": study.games,
        "players": study.players,
        "cards": cards,
        "pairs": pairs,
        "rates": study.rates,
        "better": [
            {"card": each.better, "than": each.worse, **each.gain.as_json("gain"), "confirmed": each.is_confirmed}
            for each in study.better
        ],
    }
    result.files = {
        "cards.csv": [list(cards[0]), *(list(each.values()) for each in cards)],
        "pairs.csv": [
            ["card_1", "card_2", "synergy", "low", "high", "confirmed"],
            *([*each["cards"], *list(each.values())[1:]] for each in pairs),  # type: ignore[misc]
        ],
        "takes.csv": [
            ["card", "round", "offered", "taken"],
            *([row.card, number, *counts] for row in rows for number, counts in row.observed.by_round.items()),
        ],
        "prices.csv": [
            ["card", "cost", "use", "gain", "low", "high"],
            *(
                [row.card, each.cost, json_number(each.use), *each.gain.as_json("gain").values()]
                for row in rows
                for each in (row.judgement.played if row.judgement else ())
            ),
        ],
        "summary.csv": [
            SUMMARY_HEADING,
            *(["cards", row.card, "worth", *row.worth.as_json("value").values()] for row in rows),
            *(
                ["pairs", " + ".join(each.cards), "synergy", *each.synergy.as_json("value").values()]
                for each in study.pairs
            ),
        ],
    }
    rate, unit = measure_text.payoff_units(metadata)
    result.tables = _tables(rows, study, rate, unit)
    result.findings = _findings(rows, study, unit)
    result.notes = [*_notes(rows, study, metadata), *(caveat.sentence for caveat in metadata.caveats)]
    result.plots = card_plots.all_of(study, rows, unit)
    if any(row.judgement and row.judgement.is_mispriced for row in rows):
        tune = command_line(["tune", *record.rules, "--goal", "no_mispriced"])
        result.suggestions = [("To move these costs, and check the result with a player that has adapted", tune)]
    return result


def _rank(row: CardRow, study: Study) -> tuple[object, ...]:
    """The most mispriced first, and cards that are not judged last, by their worth."""
    if (judgement := row.judgement) is None:
        return True, math.inf, -row.worth.value if row.worth.known else math.inf
    adds = card_text.measure_of(row, study)
    size = judgement.size if judgement.is_mispriced or not judgement.played else adds.value if adds.known else 0.0
    return not judgement.is_mispriced, -size, -row.worth.value if row.worth.known else math.inf


def _tables(rows: list[CardRow], study: Study, rate: str, unit: str) -> list[Table]:
    """The page has one table with every figure. The terminal has the same in two narrower ones."""
    has_prices = any(row.judgement for row in rows)
    measures = list(dict.fromkeys([card_text.measure_name(study), "worth"]))
    caused = [
        [
            row.card,
            *[study.verdict(row) or "not judged", card_text.price(row.price), card_text.suggestion(row)] * has_prices,
            *(
                numbers.with_interval(each, unit, True).replace(numbers.POINTS, "")
                for each in [card_text.measure_of(row, study), row.worth][: len(measures)]
            ),
        ]
        for row in rows
    ]
    seen = [
        [
            *map(numbers.with_interval, (each.offered, each.taken, each.first_round)),
            numbers.with_interval(each.win_rate_when_taken, rate),
        ]
        for each in (row.observed for row in rows)
    ]
    of_causes = ["card", *["verdict", "cost", "new cost"] * has_prices, *measures]
    of_seen = ["offered", "taken", "first taken in round", f"takers' {'win rate' if rate else 'score'}"]
    worth = f"in{unit} of win rate" if unit else "in points of score"
    part = f" (the first {MOST_PRINTED})" * (len(rows) > MOST_PRINTED)
    texts, top = 1 + has_prices, slice(MOST_PRINTED)
    tables = [
        Table(f"What each card causes{part}, {worth}", of_causes, caused[top], texts, in_page=False),
        Table(
            f"Only observed, for each seat in a game{part}",
            ["card", *of_seen],
            [[row.card, *cells] for row, cells in zip(rows, seen, strict=True) if row.unjudged != NOT_IN_PLAY][top],
            in_page=False,
        ),
        Table(
            f"Every card, {worth}. Click a heading to sort.",
            [*of_causes, *(f"observed: {name}" for name in of_seen)],
            [one + other for one, other in zip(caused, seen, strict=True)],
            texts,
            in_terminal=False,
            sorts=True,
        ),
    ]
    if not any(row.observed.offered.value for row in rows):
        del tables[1]
    if study.pairs:
        pairs = [[" + ".join(each.cards), *numbers.change_parts(each.synergy, unit)] for each in study.pairs]
        tables.append(
            Table(
                "Suspect pairs: what they add together beyond their sum",
                ["pair", unit.strip() or "score", INTERVAL],
                pairs,
            )
        )
    return tables


def _findings(rows: list[CardRow], study: Study, unit: str) -> list[str]:
    wrong = [row for row in rows if study.verdict(row) in (TOO_CHEAP, TOO_DEAR)]
    told = [row for at, row in enumerate(wrong) if not any(row.card in other.twins for other in wrong[:at])][:MOST_TOLD]
    lines = [study.obstacle] * bool(study.obstacle)
    lines += [f"{card_text.fault(row)} {card_text.evidence(row, study, unit)}" for row in told]
    if rest := [row.card for row in wrong if not any(row.card in (each.card, *each.twins) for each in told)]:
        lines.append(f"Also mispriced: {names.listing(rest)}.")
    if not wrong and (judged := [row for row in rows if row.judgement]):
        unsure = sum(study.verdict(row) == INCONCLUSIVE for row in rows)
        lines.append(
            "No card is clearly mispriced"
            + (f", though {unsure} of {len(judged)} are inconclusive." if unsure else ".")
        )
    lines += [study.unpriced] * bool(study.unpriced)
    figures = {row.card: card_text.measure_of(row, study) for row in [row for row in rows if row.judgement] or rows}
    if best := sorted((card for card in figures if figures[card].known), key=lambda card: -figures[card].value)[:3]:
        parts = (f"{card} at {numbers.with_interval(figures[card], unit, True)}" for card in best)
        lead = f"By '{card_text.measure_name(study)}', the best cards are" if len(best) > 1 else "It measured only"
        lines.append(f"{lead} {names.listing(parts)}.")
    shown = {row.card for row in rows}
    better = [each for each in study.better if each.is_confirmed and shown & {each.better, each.worse}]
    for card in list(dict.fromkeys(each.better for each in better))[:MOST_TOLD]:
        lines.append(card_text.better_fault(card, (each.worse for each in better if each.better == card)))
    return lines + [
        f"{card_text.pair_fault(pair)} {card_text.pair_evidence(pair, unit)}"
        for pair in study.combinations()[:MOST_TOLD]
    ]


def _meanings(rows: list[CardRow], study: Study, payoff: str) -> list[str]:
    gifts, notes = [row.card for row in rows if row.is_gift], []
    if study.are_dealt:
        notes.append(f"'When drawn' is what a card in the first hand adds to {payoff}, beside the others of its deck.")
    elif any(row.access.known for row in rows):
        notes.append(f"Access is what being allowed a card, at its price, adds to {payoff}.")
    if len(gifts) < len(rows) and study.are_held:
        notes.append(
            f"Worth is what being allowed to use a card adds to {payoff}, from a time when it could. "
            "What its users won is only an observation."
        )
    elif len(gifts) < len(rows):
        notes.append(
            f"Worth is what getting a card for nothing adds to {payoff}, beside doing without it, at the times in a "
            "game when it is on offer. What its takers won is only an observation: winners can afford more."
        )
    if gifts:
        which = "Every card was" if len(gifts) == len(rows) else f"No action takes {names.listing(gifts)}, so each was"
        notes.append(f"{which} tested as a gift at the start. Its worth is what one more adds to {payoff}.")
    return notes


def _notes(rows: list[CardRow], study: Study, metadata: RunMetadata) -> list[str]:
    unit, has_prices = measure_text.payoff_units(metadata)[1], any(row.price for row in study.cards)
    notes = judging_text.disagreement((row.card, card_text.measure_of(row, study), unit) for row in rows)
    notes += _meanings(rows, study, measure_text.payoff_of(metadata, "a seat"))
    if cheap := [
        row.card for row in study.cards if study.verdict(row) == TOO_CHEAP and row.judgement and row.judgement.played
    ]:
        notes.append(
            f"A bargain crowds out other cards, so their costs were judged with the new cost of {_some(cheap)}."
        )
    by_reason: dict[str, list[str]] = {}
    for row in rows:
        if reason := row.judgement.reason if row.judgement else row.unjudged * (has_prices or not row.worth.known):
            by_reason.setdefault(reason, []).append(row.card)
    notes += [f"{_some(cards)}: {reason}" for reason, cards in by_reason.items()]
    if STARTING in by_reason or OBJECT in by_reason:
        notes.append('To say yourself which cards keep their prices, add to your class: basic = ["Silver", "Gold"]')
    if sizes := {len(row.twins) + 1 for row in rows if row.twins}:
        notes.append(
            f"Cards that differ only by their colour or suit were judged together, up to {max(sizes)} at a time."
        )
    if study.assumed:
        notes.append(
            f"This was assumed. {' '.join(study.assumed)} If that is wrong, set take_actions or cost in your class."
        )
    if len(study.rates) > 1:
        rates = ", ".join(f"{card_text.resource(name)} {rate:.3g}" for name, rate in study.rates.items())
        how = "at the rates that the game lists" if study.are_rates_listed else "with each resource counting for"
        notes.append(f"A price is added up {how}: {rates}.")
    if any(study.verdict(row) == INCONCLUSIVE and not row.judgement.reason for row in rows):  # type: ignore[union-attr]
        notes.append("A larger -n may settle what is inconclusive.")
    return notes


def _some(cards: list[str]) -> str:
    return names.listing(cards) if len(cards) <= MOST_TOLD else f"{len(cards)} cards"
