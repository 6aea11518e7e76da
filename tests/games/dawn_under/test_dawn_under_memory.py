import math
from collections import Counter

import pytest
from dawn_under_helpers import load

from game_helpers import random_play
from simcli.engine.rng import Rng
from simcli.games.dawn_under import COLOURS
from simcli.games.dawn_under.constants import UNSEEN
from simcli_strategies.dawn_under.memory import GraveMemory, RetentionSampler


@pytest.mark.parametrize("decay", [0.00001, 0.05, 0.7])
def test_spans_are_geometric(decay):
    retention, rng, twin = RetentionSampler(decay), Rng(1), Rng(1)
    expected = [min(math.floor(math.log(twin.random(), 1 - decay)), 2**20 - 1) for _ in range(2_000)]
    assert [retention.draw(rng) for _ in expected] == expected


@pytest.mark.parametrize(("capacity", "traps"), [(0, True), (1, False), (7, False), (7, True), (60, False)])
def test_a_memory_holds_and_counts_the_latest_graves(capacity, traps):
    memory = GraveMemory(60, capacity, 0.0, traps)
    for seed in range(2):
        state, held, own = load(3, {"game.max_turns": 40}).new_state(seed), {}, {}
        view, read = state.view(1), 0
        memory.reset()
        for _ in random_play(state, seed):
            for event in view.events(read):
                if event.grave is not None:
                    held.pop(event.grave, None)
                    own.pop(event.grave, None)
                    (own if traps and event.owner == 1 else held)[event.grave] = event
                    if len(held) > capacity:
                        del held[next(iter(held))]
            read, known = view.event_count, held | own
            memory.catch_up(view, Rng())
            assert {grave for grave, note in zip(view.graves, memory.notes, strict=True) if note != UNSEEN} == set(
                known
            )
            lids, holds = (
                Counter(each.colour for each in known.values()),
                Counter(each.holds for each in known.values()),
            )
            assert [memory.lids(colour) for colour in range(6)] == [lids[colour] for colour in COLOURS]
            assert (memory.vampires(), memory.garlic()) == (holds["vampire"], holds["garlic"])
            assert memory.garlic_of(1) == sum(each.owner == 1 for each in known.values())
            assert memory.counts[UNSEEN] == 60 - len(known)
