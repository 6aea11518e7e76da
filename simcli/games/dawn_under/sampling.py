# compiled by mypyc
"""Determinization: deals again whatever nobody has seen. It reads only public knowledge, so no secret leaks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from librt.vecs import append, vec
from mypy_extensions import i64

from simcli.engine.rng import Rng
from simcli.games.dawn_under.constants import (
    COLOUR_COUNT,
    EMPTY,
    GARLIC,
    NEW_LID,
    NONE,
    RAT,
    UNKNOWN_CONTENT,
    UNKNOWN_LID,
    UNSEEN,
    VAMPIRE,
    content_in,
    lid_in,
)
from simcli.games.dawn_under.graveyard import Graveyard

if TYPE_CHECKING:
    from simcli.games.dawn_under.state import DawnUnderState


def deal_unseen(state: DawnUnderState, rng: Rng) -> None:
    yard = state.yard
    # First count what is unaccounted for: lids and vampires by colour, and the graves' contents.
    lids = vec[i64]([state.dawn_under.lids_per_colour] * COLOUR_COUNT)
    vampires = _not_face_up(state)
    contents = yard.content_counts[:]
    rats = yard.rats
    unseen = vec[i64](capacity=len(yard.notes))
    for grave in range(len(yard.notes)):
        note = yard.notes[grave]
        if note == UNSEEN:
            unseen = append(unseen, grave)
            continue
        lid, content = lid_in(note), content_in(note)
        contents[content] -= 1
        if lid == RAT:
            rats -= 1
        elif lid != UNKNOWN_LID:
            lids[lid] -= 1
            if content == VAMPIRE:
                vampires[lid] -= 1

    # Only a game that began from a position has vampires or garlic in graves that were never opened.
    rng.shuffle_vec(unseen)
    buried = contents[VAMPIRE]
    for index in range(buried):
        yard.lids[unseen[index]] = _draw_buried(vampires, lids, rng)
        yard.contents[unseen[index]] = VAMPIRE
    _deal_lids(yard, unseen[buried:], contents, rats, _shuffled(lids, rng))
    _fill_rows(state, _shuffled(vampires, rng))


def _not_face_up(state: DawnUnderState) -> vec[i64]:
    vampires = state.supply[:]
    for player in state.players:
        row = player.row
        for place in range(row.size):
            if row.is_up(place):
                vampires[row.colour(place)] -= 1
    if state.gift != NONE:
        vampires[state.gift] -= 1
    return vampires


def _draw_buried(vampires: vec[i64], lids: vec[i64], rng: Rng) -> i64:
    """Takes a vampire and a lid of one colour, with the same chance for every such pair."""
    pairs: i64 = 0
    for each in range(i64(COLOUR_COUNT)):
        pairs += vampires[each] * lids[each]
    pair = rng.below(pairs)
    colour: i64 = 0
    while pair >= vampires[colour] * lids[colour]:
        pair -= vampires[colour] * lids[colour]
        colour += 1
    vampires[colour] -= 1
    lids[colour] -= 1
    return colour


def _deal_lids(yard: Graveyard, graves: vec[i64], contents: vec[i64], rats: i64, lids: vec[i64]) -> None:
    """Puts the rats and the garlic in the first of `graves`, and deals `lids` to every place with an unknown colour."""
    dealt: i64 = 0
    for index in range(len(graves)):
        yard.contents[graves[index]] = EMPTY
        if index < rats:
            yard.lids[graves[index]] = RAT
        else:
            yard.lids[graves[index]] = lids[dealt]
            dealt += 1
    free = rats
    for garlic in range(i64(GARLIC), i64(UNKNOWN_CONTENT)):
        for index in range(contents[garlic]):
            yard.contents[graves[free + index]] = garlic
        free += contents[garlic]
    for grave in range(len(yard.notes)):
        if yard.notes[grave] == NEW_LID:
            yard.lids[grave] = lids[dealt]
            dealt += 1
    for index in range(yard.rats):
        yard.reserve[index] = lids[dealt + index]


def _fill_rows(state: DawnUnderState, vampires: vec[i64]) -> None:
    dealt: i64 = 0
    for player in state.players:
        row = player.row
        for index in range(row.hidden):
            row.set_colour(row.hidden_from + index, vampires[dealt])
            dealt += 1
    for colour in range(i64(COLOUR_COUNT)):
        state.left_out[colour] = 0
    for index in range(dealt, len(vampires)):
        state.left_out[vampires[index]] += 1


def _shuffled(counts: vec[i64], rng: Rng) -> vec[i64]:
    total: i64 = 0
    for count in counts:
        total += count
    colours = vec[i64](capacity=total)
    for colour in range(len(counts)):
        end = len(colours) + counts[colour]
        while len(colours) < end:
            colours = append(colours, colour)
    rng.shuffle_vec(colours)
    return colours
