"""What a run shows of a board: where the pieces stood, and where the winners did."""

from __future__ import annotations

from simcli.report import numbers
from simcli.report.board_plots import heat_maps
from simcli.report.document import Document
from simcli.stats.estimate import Estimate
from simcli.stats.places import PlaceUse
from simcli.stats.summary import Summary

MOST_PANELS = 6


def add_to(document: Document, summary: Summary) -> None:
    use = PlaceUse(summary.metadata, summary.totals, [sum(each.values()) for each in summary.lengths_by_training])
    places, by_seat = use.map.places, {f"seat {seat + 1}": use.of_seat(seat) for seat in range(use.seats)}
    winners, losers = use.of_winners(), use.of_losers()
    has_both = winners[0].known and losers[0].known
    times = by_seat | ({"winners": winners, "losers": losers} if has_both else {})
    rows = [(place, who, "time", rate) for who, own in times.items() for place, rate in zip(places, own, strict=True)]
    rows += [(place, "any seat", "used", rate) for place, rate in zip(places, use.used(), strict=True)]
    rows += [(place, "any seat", "wins_from_start", each.wins) for each in use.starts() for place in each.places]
    document.files["places.csv"] = [
        ("place", "of", "measure", "share", "low", "high"),
        *((*names, *rate.as_json("share").values()) for *names, rate in rows),
    ]
    mean = [sum(each.value for each in own) / use.seats for own in zip(*by_seat.values(), strict=True)]
    if not max(mean):
        return
    panels = {who: [each.value for each in own] for who, own in by_seat.items()}
    title = f"Pieces stand longest on {places[mean.index(max(mean))]}"
    unit = "% of the game with a piece there"
    document.plots.append(heat_maps("places", title, use.map, panels if use.seats <= MOST_PANELS else {"": mean}, unit))
    if has_both:
        gaps = {"": [one.value - other.value for one, other in zip(winners, losers, strict=True)]}
        title, unit = _winners_place(places, winners, losers), "winners' % of the game there, less the losers'"
        document.findings.append(f"{title}.")
        document.plots.insert(1, heat_maps("places_of_winners", title, use.map, gaps, unit, signed=True))


def _winners_place(places: list[str], winners: list[Estimate], losers: list[Estimate]) -> str:
    at = max(range(len(places)), key=lambda at: winners[at].value - losers[at].value)
    if winners[at].low <= losers[at].high:
        return "No place is clearly held more by the winners than by the losers"
    shares = [numbers.value(each[at], "%") for each in (winners, losers)]
    return (
        f"Winners differ most from losers on {places[at]}: they hold it for {shares[0]} of the game, and losers "
        f"for {shares[1]}"
    )
