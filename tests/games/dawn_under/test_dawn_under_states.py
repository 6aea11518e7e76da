import random
from collections import Counter

import pytest
from dawn_under_helpers import COLOURS, HOUSE_RULES, MIX, choice, load, position, start

import simcli
from game_helpers import play_with_copies, random_play
from helpers import cli, flat, near_rate, offered, play
from simcli.errors import InputError
from simcli.games.dawn_under import Event

UNSEEN_PIECES = {"c1": "vampire", "d4": "vampire", "e5": 2, "j6": 3}


def other_secrets(state, seed):
    """The same game, with the lids and vampires that nobody has seen shuffled among themselves."""
    data, known, chance = state.snapshot(), state.view(0).snapshot(), random.Random(seed)

    def shuffle(places):
        pieces = [pile[index] for pile, index in places]
        chance.shuffle(pieces)
        for (pile, index), piece in zip(places, pieces, strict=True):
            pile[index] = piece

    lids = data["lids"]
    shuffle([(lids, index) for index, content in enumerate(known["graves"]) if content == "unknown"])
    coloured = [(lids, index) for index, lid in enumerate(known["lids"]) if lid == "unknown" and lids[index] != "rat"]
    shuffle(coloured + [(data["reserve"], index) for index in range(len(data["reserve"]))])
    pairs = zip(data["rows"], known["rows"], strict=True)
    shuffle([(row, index) for row, shown in pairs for index, colour in enumerate(shown) if colour == "unknown"])
    return state.game.from_snapshot(data, seed=seed)


@pytest.mark.parametrize(("seats", "rules"), [*HOUSE_RULES, (4, {})])
def test_vampires_lids_and_garlic_are_conserved(seats, rules):
    game = load(seats, rules)
    lids = game.rules["board.columns"] * game.rules["board.rows"] // 6
    expected = {
        "rat lids": game.rules["lids.rats"],
        **{f"{colour} lids": lids for colour in COLOURS},
        **{f"{colour} vampires": game.rules["vampires.per_colour"] for colour in COLOURS},
        **{f"garlic of seat {seat + 1}": game.rules["garlic.count"] for seat in range(seats)},
    }
    for seed in range(3):
        assert all(state.inventory() == expected for state in random_play(game.new_state(seed), seed))


@pytest.mark.parametrize(("seats", "rules"), HOUSE_RULES)
def test_a_snapshot_continues_the_same_game(seats, rules):
    game, chance = load(seats, rules), random.Random(1)
    for seed in range(2):
        state = game.new_state(seed)
        for _, _, copies in play_with_copies(state, chance):
            assert all(copy.view(0).quiet_turns == state.view(0).quiet_turns for copy in copies)


def test_clones_part_ways_without_touching_their_shared_history():
    state = play(start({"a1": "green", "b1": "green"}), "open a1", "close")
    twin = state.clone()
    untouched = twin.clone()
    play(state, "open b1")
    play(twin, "open a1", "garlic")
    graves = [[event.grave for event in each.view(0).events()] for each in (state, twin, twin.clone(), untouched)]
    assert graves == [["a1", "b1"], ["a1"] * 3, ["a1"] * 3, ["a1"]]


def test_the_view_lists_what_was_shown():
    state = start({"a1": "rat", "b1": "red", "a2": "green"}, {"a2": 3})
    play(state, "open a1", "open b1", "bury left", "open a2", "give left", "put left", "take garlic", "stop", "stop")
    view = state.view(1)
    assert view.events() == [
        Event("open", 1, 0, "a1", "rat", None, None),
        Event("open", 1, 0, "b1", "red", None, None),
        Event("bury", 1, 0, "b1", "red", "vampire", None),
        Event("open", 1, 0, "a2", "green", "garlic", 2),
        Event("give", 1, 2, None, "yellow", None, 0),
        Event("take garlic", 1, 2, "a2", "green", None, None),
        Event("replace", 1, 0, "a1", None, None, None),
    ]
    assert view.events(5) == view.events(-2) == view.events()[5:] and view.events(99) == []
    assert [event.grave for event in view.openings()] == ["a1", "b1", "a2"]
    assert (view.ends(), view.garlic(2), view.buried, view.rats, view.turn) == (["orange", "purple"], 3, 1, 0, 2)
    assert (view.neighbours("a1"), len(view.openable()), view.plague) == (["b1", "a2", "b2"], 60, None)


@pytest.mark.parametrize(("seats", "rules"), [*HOUSE_RULES, (4, {"game.max_turns": 20})])
def test_nothing_leaks_and_a_sample_fits_what_was_seen(seats, rules):
    game, differed = load(seats, rules), 0
    for step, state in enumerate(random_play(game.new_state(2), 2)):
        if step % 3 == 0:
            twin, view = other_secrets(state, step), state.view(step % seats)
            differed += twin.snapshot()["rows"] != state.snapshot()["rows"]
            sample = view.sample(step)
            assert twin.view(view.seat).snapshot() == view.snapshot() == sample.view(view.seat).snapshot()
            assert twin.view(view.seat).sample(step).snapshot() == sample.snapshot()
            assert offered(sample) == offered(state)
            assert game.from_snapshot(sample.snapshot()).inventory() == sample.inventory() == state.inventory()
            if len(offered(state)) > 1:
                assert [choice(spec, twin, step) for spec in MIX] == [choice(spec, state, step) for spec in MIX]
    assert differed


def test_a_minimal_position_shows_how_many_graves_are_filled_but_not_which():
    one = start({"a1": "rat"}, UNSEEN_PIECES)
    other = start({"h2": "rat"}, {"a1": 3, "b1": 2, "a6": "vampire", "b6": "vampire"})
    known = one.view(0).snapshot()
    assert known == other.view(0).snapshot()
    assert (set(known["lids"] + known["graves"]), known["buried"]) == ({"unknown"}, 2)
    for seed in range(30):
        data = one.view(0).sample(seed).snapshot()
        assert data == other.view(0).sample(seed).snapshot()
        assert Counter(data["graves"]) == {None: 56, "vampire": 2, 2: 1, 3: 1}
        assert one.game.from_snapshot(data).view(0).snapshot() == known


def test_unseen_buried_vampires_are_sampled_from_those_that_remain():
    ends = ["red orange", "yellow green", "blue"]
    view = start({"a1": "purple"}, {"a1": "vampire"}, {"vampires.per_colour": 1}, rows=ends).view(0)
    for seed in range(20):
        data = view.sample(seed).snapshot()
        assert data["lids"][data["graves"].index("vampire")] == "purple"


def test_a_sample_is_otherwise_random():
    lids = {"a1": "rat", "j6": "rat", "c1": "green"}
    state = play(start(lids), "open c1", "close", "open a1", "stop", "stop", "stop")
    samples = [state.view(0).sample(seed).snapshot() for seed in range(1_500)]

    def holds(expected, test):
        return near_rate(sum(map(test, samples)) / len(samples), expected, len(samples))

    assert all(data["lids"][0] != "rat" and data["lids"][2] == "green" for data in samples)
    assert holds(9 / 59, lambda data: data["lids"][0] == "green")
    assert holds(10 / 59, lambda data: data["reserve"] == ["purple"])
    assert holds(1 / 58, lambda data: data["lids"][59] == "rat")
    assert holds(8 / 54, lambda data: data["rows"][0][1] == "orange")  # six show, and two of those are orange


def test_a_sample_plays_to_the_end():
    sample = start({"a1": "rat"}, UNSEEN_PIECES).view(0).sample(1)
    before = sample.inventory()
    assert all(state.inventory() == before for state in random_play(sample, 1)) and sample.outcome == "win"


SEEN = ["turn 1, seat 1: open a1 red empty"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"lids": ["red"] * 60}, "60 red lids"),
        ({"lids": ["red"]}, "must have 60 entries"),
        ({"reserve": ["red"]}, "reserve must have as many"),
        ({"rows": [["red"] * 11, ["blue"], ["blue"]]}, "11 red vampires"),
        ({"rows": [["pink"], ["blue"], ["blue"]]}, "Unknown vampire of seat 1"),
        ({"graves": [4] * 60}, "a1 must hold null"),
        ({"stakes": [3, 0, 0]}, "from 0 to 2"),
        ({"turn": 4}, "from 1 to 3"),
        ({"turn_number": 2_001}, "game.max_turns"),
        ({"events": ["hello"]}, "Events read like"),
        ({"events": ["turn 1, seat 1: open a1 blue empty"]}, "a1 is not as"),
        ({"events": ["turn 1, seat 1: open k1 blue empty"]}, "no grave 'k1'"),
        ({"open": {"grave": "a1", "phase": "bury"}}, "none of its events"),
        ({"events": SEEN, "open": {"grave": "a1", "phase": "give", "giver": 2}}, "cannot lead to"),
        ({"events": SEEN, "plague": {"rat": "a1", "finder": 1, "go": 1}}, "no rat lid"),
        ({"outcome": "win"}, "does not fit"),
        ({"garlik": 1}, "Did you mean 'garlic'"),
    ],
)
def test_an_impossible_position_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        load(3).from_snapshot({**position({"a1": "red"}), **changes})


def test_nothing_lies_under_a_rat():
    with pytest.raises(InputError, match="a1 has a rat lid"):
        start({"a1": "rat"}, {"a1": "vampire"})


def test_a_position_with_an_empty_row_is_won():
    assert start(rows=["red", "", "blue"]).winners() == [1]


def test_the_measures_add_up():
    results = simcli.run("dawn_under", games=6, players="random", seats=4, rules={"vampires.per_colour": 4}, jobs=1)
    games, seats = results.games.set_index("game"), results.seats
    assert (6 - seats.burials - seats.vampires_given + seats.vampires_received == -seats.score).all()
    totals = seats.groupby("game").sum(numeric_only=True)
    assert all((games[name] == totals[name]).all() for name in ("turns", "burials", "stakes", "plagues"))
    assert (games.gifts == totals.vampires_received).all()
    assert (games.rounds == (games.turns + 3) // 4).all()


def test_a_replay_tells_the_game_and_its_export_starts_others():
    cli("run", "dawn_under", "-n", 2, "--jobs", 1, "--no-plots", "--out", "first")
    story = flat(cli("replay", "first", 1, "--export", "middle.json", "--at", 40).stdout)
    assert all(words in story for words in ("Seat 1 opens", "buries its", "A plague starts", "has none left"))
    cli("run", "dawn_under", "-n", 2, "--jobs", 1, "--no-plots", "--from", "middle.json")
