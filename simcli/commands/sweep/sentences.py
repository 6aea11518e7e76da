"""A sweep's findings, in sentences."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from simcli.commands.sweep.effects import Effect
from simcli.commands.sweep.result import Cell, Sweep
from simcli.engine.offers import Offer
from simcli.report import measure_text, numbers
from simcli.report.numbers import rule_value
from simcli.stats.measures import Measure


def scaling(sweep: Sweep) -> str:
    """What makes win rates comparable between tables of different sizes."""
    return "/ fair share" if sweep.has_teams else "x seats"


def name(sweep: Sweep, measure: Measure) -> str:
    return f"{measure.name} {scaling(sweep)}" if sweep.by_seats and measure.is_win_rate else measure.name


def units(sweep: Sweep, measure: Measure) -> tuple[str, str]:
    return ("", "") if sweep.by_seats and measure.is_win_rate else measure_text.units(measure)


def cell_text(rules: Mapping[str, Any], without: str = "") -> str:
    return ", ".join(f"{key}={rule_value(value)}" for key, value in rules.items() if key != without)


def ranked_keys(sweep: Sweep) -> list[str]:
    """The key with the largest effect first."""
    return list(dict.fromkeys(effect.key for effect in sweep.effects))


def sentence(sweep: Sweep, effect: Effect) -> str:
    unit = units(sweep, effect.measure)[0]
    first, last = (numbers.value(estimate, unit) for estimate in effect.estimates)
    start, end = (rule_value(cell[effect.key]) for cell in effect.cells)
    scaled = " (over its fair share)" if sweep.has_teams else " (times the seats)"
    times = scaled if sweep.by_seats and effect.measure.is_win_rate else ""
    others = cell_text(effect.cells[0], without=effect.key)
    what = measure_text.in_words(effect.measure) + times
    return f"As {effect.key} goes from {start} to {end}, {what} goes from {first} to {last}" + (
        f" (at {others})" if others else ""
    )


def about_key(sweep: Sweep, key: str) -> list[str]:
    effects = [effect for effect in sweep.effects if effect.key == key]
    main = sorted((e for e in effects if e.measure.is_main), key=lambda e: sweep.measures.index(e.measure))
    main = [effect for effect in main if not (sweep.obstacle and effect.measure.is_about_winning)]
    moving = [effect for effect in effects if effect.verdict == "moves"]
    largest_of_kind = {e.measure.kind: e for e in reversed(moving) if e.measure.is_main}
    shown = [effect for effect in moving if largest_of_kind.get(effect.measure.kind) is effect] or moving[:1]
    lines = [sentence(sweep, effect) + "." for effect in shown]
    for verdict, opening in (
        ("flat", f"Flat as {key} moves"),
        ("inconclusive", f"Too few games to say whether {key} matters for"),
    ):
        if some := [effect.measure for effect in main if effect.verdict == verdict]:
            lines.append(f"{opening}: {measure_text.together(some, (effect.measure for effect in main))}.")
    return lines


def exchanges(sweep: Sweep, changing_only: bool = True) -> list[tuple[Cell, Offer, int, int]]:
    """Each cell's offers, with the decisions in which each was affordable and taken."""
    lots: dict[str, set[Offer]] = {}
    for cell in sweep.cells:
        for offer in cell.summary.metadata.offers:
            lots.setdefault(offer.option, set()).add(offer)
    return [
        (cell, offer, sum(counts[0::2]), sum(counts[1::2]))
        for cell in sweep.cells
        for offer in cell.summary.metadata.offers
        if len(lots[offer.option]) > 1 or not changing_only
        for counts in [cell.summary.totals.options.get(offer.option, [])]
    ]
