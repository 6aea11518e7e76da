"""The document of `decks`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from simcli.commands.decks.result import DecksRecord
from simcli.experiments.decks.result import Deck, Metagame, share_estimate
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import figures, headings, matchup_text, numbers
from simcli.report.document import SUMMARY_HEADING, Document, Entry, Plot, Section, Table
from simcli.stats import matchups
from simcli.stats.estimate import json_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_NAMED = 12  # cards in a sentence
MOST_LISTED = 3  # decks whose cards the terminal shows
PLAYED = 0.005


def heading(metadata: RunMetadata, record: DecksRecord) -> Document:
    lines = headings.strongest_lines(metadata, record.judge) if record.picks else headings.setup_lines(metadata)
    return Document(headings.headline(metadata, "a search for the best decks"), lines)


def document(metadata: RunMetadata, record: DecksRecord) -> Document:
    result, found = heading(metadata, record), record.metagame
    result.data, result.assumed = {**headings.identity(metadata), "decks": [], "matchups": []}, metadata.assumed
    if found is None:
        return result
    rows = [_json(deck, record) for deck in found.decks]
    result.data |= {
        "decks": rows,
        "matchups": matchups.rows_of(found.matchups),
        "in_every_good_deck": found.in_every_good_deck,
        "in_no_good_deck": found.in_no_good_deck,
        "settled": found.is_settled,
    }
    columns = [key for key in rows[0] if key != "cards"]
    result.files = {
        "decks.csv": [columns, *([row[key] for key in columns] for row in rows)],
        "deck_cards.csv": [
            ("deck", "card", "copies"),
            *((deck.name, *card) for deck in found.decks for card in deck.cards.items()),
        ],
        "matchups.csv": matchup_text.csv_rows(found.matchups),
        "summary.csv": [SUMMARY_HEADING, *(("decks", deck.name, "share", *deck.share) for deck in found.decks)],
    }
    result.findings = [f"{_verdict(found)}.", *_findings(found)]
    result.tables = [
        _table(found),
        matchup_text.grid(found.matchups, metadata.seats, in_terminal=len(found.decks) <= 8),
    ]
    lists = [
        Entry(
            f"{deck.name}: {', '.join(f'{count} {card}' for card, count in _by_copies(deck))}.",
            in_terminal=at < MOST_LISTED,
        )
        for at, deck in enumerate(deck for deck in found.decks if deck.is_found)
    ]
    result.sections = [Section("The decks that were found", lists)] if lists else []
    result.notes = _notes(found, metadata)
    result.plots = [
        _shares(found),
        matchup_text.plot({"": found.matchups}, metadata.seats, matchup_text.most_uneven(found.matchups)),
    ]
    result.suggestions = [("To watch the first of them play", record.run)] * bool(record.run)
    result.suggestions += [("To look for the smallest patch", record.tune)] * (found.leader[1] > 0.5)
    return result


def _json(deck: Deck, record: DecksRecord) -> dict[str, Any]:
    return {
        "deck": deck.name,
        "cards": deck.cards,
        "found": deck.is_found,
        **dict(zip(("share", "share_low", "share_high"), map(json_number, deck.share), strict=True)),
        **deck.against_own.as_json("win_rate"),
        "against_metagame": json_number(deck.against_mix.value),
        "family": deck.family,
        "file": record.files.get(deck.name),
    }


def _by_copies(deck: Deck) -> list[tuple[str, int]]:
    return sorted(deck.cards.items(), key=lambda card: (card[0] not in deck.key_cards, -card[1]))


def _share(share: tuple[float, float, float]) -> str:
    return f"{share[0]:.0%} ({100 * share[1]:.0f} to {100 * share[2]:.0f})"


def _some(cards: list[str]) -> str:
    return names.listing([*cards[:MOST_NAMED], *[f"{len(cards) - MOST_NAMED} more"] * (len(cards) > MOST_NAMED)])


def _verdict(found: Metagame) -> str:
    top, share, *_ = found.leader
    families = {deck.family for deck in found.decks if deck.share[0] >= PLAYED}
    like = ", with the decks that are like it," * (share - top.share[0] >= PLAYED)
    if share > 0.5:
        return f"{top.name}{like} holds most of the metagame: {_share(top.family_share)}"
    return (
        f"{len(families)} kinds of deck share the metagame. The largest part, {_share(top.family_share)}, is "
        f"{top.name}'s"
    )


def _findings(found: Metagame) -> list[str]:
    lines = []
    if new := [deck for deck in found.decks if deck.is_found and deck.against_own.known]:
        best = max(new, key=lambda deck: deck.against_own.value)
        lines.append(f"{best.name} wins {numbers.with_interval(best.against_own, '%')} against your own decks.")
    elif not any(deck.is_found for deck in found.decks):
        lines.append("No deck was found that beats your own.")
    own = [deck for deck in found.decks if not deck.is_found]
    if new and not any(deck in found.good for deck in own):
        lines.append("Players who build their own decks would play none of yours.")
    lines += [f"In every good deck, the strongest first: {_some(found.in_every_good_deck)}."] * bool(
        found.in_every_good_deck
    )
    lines += [f"In no good deck, the weakest first: {_some(found.in_no_good_deck)}."] * bool(found.in_no_good_deck)
    return lines + matchup_text.cycle_sentences({deck.name: found.matchups[deck.name] for deck in found.good})


def _notes(found: Metagame, metadata: RunMetadata) -> list[str]:
    notes = [
        "The metagame is the mix of decks that no deck beats. A good deck wins at least 45% against it. The figures "
        "come from fresh games, after the search."
    ]
    if found.is_settled:
        notes.append(
            f"The search added {names.counted(found.tried, 'deck')}, and stopped when its best new deck won only "
            f"{numbers.with_interval(found.last_gain, '%')} against the field. It may have missed a deck whose cards "
            "are good only together."
        )
    else:
        notes.append(
            f"New decks were still gaining after {found.tried} had been added, so the metagame is not settled."
        )
    if metadata.seats > 2:
        notes.append("With more than two seats the shares are rough, since they rest on the decks' results in pairs.")
    return (
        notes
        + [f"Your {deck.name} is not legal: {deck.flaw}. It played anyway." for deck in found.decks if deck.flaw][:3]
    )


def _table(found: Metagame) -> Table:
    rows = [
        [
            deck.name,
            "found" if deck.is_found else "yours",
            _share(deck.share),
            numbers.with_interval(deck.against_own, "%"),
            f"{deck.against_mix.value:.0%}",
        ]
        for deck in found.decks
    ]
    return Table("The decks", ["deck", "", "share", "against yours", "against the metagame"], rows, 2)


def _shares(found: Metagame) -> Plot:
    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        colours = [figures.colour(0 if deck.is_found else 1) for deck in found.decks]
        shares = {deck.name: share_estimate(deck.share) for deck in found.decks}
        figures.bars(left, shares, "%", colours)
        figures.bars(right, {deck.name: deck.against_own for deck in found.decks}, "%", colours)
        left.set(xlabel="share of the metagame (%)", xlim=(0, 125), xticks=range(0, 101, 25))
        right.set(xlabel="win rate against your decks (%)", xlim=(0, 125), xticks=range(0, 101, 25))
        right.set_title("blue: found; orange: yours", loc="right", fontsize=9)

    height = 1.7 + len(found.decks) * figures.row_height([deck.name for deck in found.decks])
    return Plot("decks", _verdict(found), draw, (8.0, height))
