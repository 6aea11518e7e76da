"""Whatever a file or a player's spec holds, it gives a result or an InputError."""

import contextlib
import copy
import functools
import json
import random
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simcli
from simcli import InputError
from simcli.authoring.cards import Sheet
from simcli.inputs.config import json_reader, toml_reader, toml_writer
from simcli.plans.options import PlanOptions

PIECES = [*"\"'[]{}(),;.=#:/\\\n\t -_0179eé²\0", '"""', "1e999", "true", "no", "null", "[army]", "\\u", "\\ud800", "[["]
TOML = r'''# every kind of statement
a.b = 1_0
"c d".'e' = [1.5e3, -2, [true], {f = "g\t\u00e9", h.i = 0x1F},  # why
]
[j.k]
l = """
m "" \
  n"""
[[o]]
p = 'q\r'
[[o]]
[o.s]
t = +0.5
'''
SAMPLES = {
    "rules.toml": 'preset = "fair"\n[army]\narcher = 3\n[trade]\nfood_per_gold = 2,5\noffers = ["3 food for 1 gold"]\n',
    "rules.json": '{"preset": "fair",\n"army": {"archer": 3}, "trade.offers": ["3 food for 1 gold"]}',
    "rules.csv": 'Mine\n\nkey,value,why\npreset,fair,\narmy.archer,3,weak\ntrade.food_per_gold,"2,5",\n',
    "cards.csv": "name;cost;flying;count\nImp;1,5;yes;2\nOgre;3;;1\nTotal;4,5;;3\n",
    "player.toml": 'name = "mine"\nstrategy = "turtle"\nunset = []\n[parameters]\ngrowth = 1.5\ncaution = 2\n',
    "game.blksgf": "(;GM[Blokus Duo]C[a \\] b]\n;B[e10,f10];W[j5](;B[g9])(;B[d9]))",
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=6,
)
ODD = st.sampled_from([None, -1, 0, 1, 2, 3, 7, 10**9, 2**63, 1.5, True, "", "x", [], {}, [[]], {"x": 1}])


def edited(text):
    """The text with up to three stretches replaced."""

    def apply(edits):
        result = text
        for at, length, piece in edits:
            result = result[:at] + piece + result[at + length :]
        return result

    edit = st.tuples(st.integers(0, len(text)), st.integers(0, 3), st.sampled_from(["", *PIECES]))
    return st.lists(edit, max_size=3).map(apply)


@given(edited(TOML))
def test_valid_toml_reads_as_the_standard_library_reads_it(text):
    try:
        expected = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        with contextlib.suppress(InputError):
            toml_reader.read(text)
    else:
        if "inf" not in repr(expected):
            assert toml_reader.read(text) == expected


@given(st.lists(st.text(max_size=4), min_size=1, max_size=2), JSON.filter(lambda data: "None" not in repr(data)))
def test_written_toml_reads_back(parts, data):
    (line,) = toml_writer.lines([(parts, data, "a comment")])
    expected = functools.reduce(lambda inner, part: {part: inner}, reversed(parts), data)
    assert toml_reader.read(line) == tomllib.loads(line) == expected


@given(JSON, st.booleans(), st.sampled_from([None, 1]))
def test_valid_json_reads_as_it_was_written(data, escaped, indent):
    assert json_reader.read(json.dumps(data, ensure_ascii=escaped, indent=indent)) == data


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=40)
@given(data=st.data())
def test_any_file_gives_a_result_or_a_clear_error(name, data):
    encodings = st.sampled_from(["utf-8", "utf-16", "cp1252"])
    Path(name).write_bytes(data.draw(st.builds(str.encode, edited(SAMPLES[name]), encodings) | st.binary(max_size=20)))
    with contextlib.suppress(InputError):
        if name.startswith("cards"):
            assert Sheet.read(Path(name)).kinds
        elif name.startswith("game"):
            assert PlanOptions("blokus", position=name).plan().position
        else:
            assert PlanOptions(**{"rules" if name.startswith("rules") else "players": name}).plan().players


@given(edited("turtle(growth=5/2, hoarding=0,5, caution='2'),rush"))
def test_any_edit_of_a_player_gives_a_plan_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        assert PlanOptions(players=text).plan().players


@functools.cache
def snapshots(name, rules):
    game = simcli.load_game(name, rules=dict(rules))
    state, rng, found = game.new_state(1), random.Random(1), []
    while not state.is_over and len(found) < 150:
        found.append(state.snapshot())
        state.apply(rng.choice(state.legal_actions()))
    return game, found


def mutate(position, other, draw):
    """Drops one entry at any depth, or puts there something odd, a neighbour, or what another position has there."""
    while True:
        keys = list(position) if isinstance(position, dict) else range(len(position))
        key = draw(st.sampled_from(keys))
        try:
            other = other[key]
        except (LookupError, TypeError):
            other = None
        if not (isinstance(position[key], dict | list) and position[key] and draw(st.integers(0, 3))):
            break
        position = position[key]
    if draw(st.integers(0, 3)):
        position[key] = copy.deepcopy(draw(st.just(other) | ODD | st.sampled_from([position[each] for each in keys])))
    else:
        del position[key]


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("wildcard", ()),
        ("wildcard", (("game.information", "hidden"), ("production.miners", "choose"))),
        ("citadels", ()),
        ("blokus", (("preset", "duo"),)),
        ("dawn_under", ()),
    ],
)
@settings(max_examples=50)
@given(data=st.data())
def test_a_position_is_refused_or_plays_to_its_end(name, rules, data):
    game, found = snapshots(name, rules)
    position, other = (copy.deepcopy(found[data.draw(st.integers(0, len(found) - 1))]) for _ in range(2))
    for _ in range(data.draw(st.integers(1, 2))):
        mutate(position, other, data.draw)
    try:
        state = game.from_snapshot(json_reader.read(json.dumps(position)), 0)
    except InputError:
        return
    rng = random.Random(0)
    for each in (state.view(0).sample(0), state):
        for _ in range(100_000):
            if each.is_over:
                break
            each.apply(rng.choice(each.legal_actions()))
        assert each.outcome in ("win", "draw", "unfinished")
