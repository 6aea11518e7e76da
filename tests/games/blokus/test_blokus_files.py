import contextlib
from pathlib import Path

import pytest
from blokus_helpers import TABLES, after, blokus, position
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

from helpers import cli, cli_json, flat, write
from simcli.errors import InputError
from simcli.games.blokus import blksgf, drawing
from simcli.games.blokus.game import read_blksgf

MOVES = [[1, "e10,f10"], [2, "j5"]]
SAMPLE = "(;GM[Blokus Duo]C[a \\] b];B[e10,f10](;W[j5];B[g11])(;W[j5,j6]))"


@pytest.mark.parametrize(("seats", "preset"), TABLES)
def test_a_whole_game_is_written_and_read_back(seats, preset):
    state = after(blokus(seats, preset), 100)
    data = read_blksgf(blksgf.write(state).decode())
    assert (data["seats"], data["rules"], data["moves"]) == (seats, {"preset": preset}, state.snapshot()["moves"])
    assert blokus(data["seats"], data["rules"]).from_snapshot(data).scores() == state.scores()


def test_files_use_pentobis_names():
    assert blksgf.write(position("1 e10", "2 j5", rules="duo")).endswith(b"GM[Blokus Duo]\n;B[e10]\n;W[j5]\n)\n")
    for seats, name in ((4, b"Blokus"), (3, b"Blokus Three-Player"), (2, b"Blokus Two-Player")):
        assert blksgf.write(position("1 a20", seats=seats)).endswith(b"GM[" + name + b"]\n;1[a20]\n)\n")


@pytest.mark.parametrize(
    "text",
    [
        "(;GM[Blokus Duo];B[F10, E10];W[J5])",
        "\ufeff (\r\n; FF[4] GM [blokus duo]\r\n;B[e10][f10]\t;w[j5]\n)\n",
        "(;GM[Blokus Duo]PB[Zoë \\[x\\]]C[;W[a1\\]) ( \\\\];B[e10,\\\nf10]BL[30];C[AB[a1\\]];W[j5])",
        "(;GM[Blokus Duo](;B[e10,f10](;W[j5])(;W[j5,j6];B[a1]))(;AB[a1]))",
        "(;GM[Blokus Duo]" + "(;" * 20_000 + "B[e10,f10];W[j5]" + ")" * 20_001,
    ],
    ids=["cells", "spacing", "comments", "variations", "nesting"],
)
def test_the_game_is_the_first_variation_however_it_is_spelt(text):
    assert read_blksgf(text)["moves"] == MOVES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("moves", "line 1: expected '\\(', not 'moves'"),
        ("(;B[e10])", "name the game"),
        ("(;GM[Blokus Trigon])", "'Blokus Trigon' is not supported"),
        ("(;GM[Blokus Duo]AB[e10])", "set-up property AB"),
        ("(;GM[Blokus];A1[a20])", "set-up property A1"),
        ("(;GM[Blokus];1[a20];AE[a20])", "set-up property AE"),
        ("(;GM[Blokus]PL[2])", "set-up property PL"),
        ("(;GM[Blokus];B[a20])", "Move 1 is by 'B'"),
        ("(;GM[Blokus];12[a20])", "Move 1 is by '12'"),
        ("(;GM[Blokus];1[a20]2[t20])", "one node"),
        ("(;GM[Blokus];1[a20];2[t19])", "Move 2 .* must cover t20"),
        ("(;GM[Blokus];1[a20];2[])", "Move 2 is a pass"),
        ("(;GM[Blokus]\n;1[a20", "line 2: a value has no closing"),
        ("(;GM[Blokus];1[a20]", "ends before"),
        ("(;GM[Blokus];1;2[t20])", "expected a value"),
        ("(;GM[Blokus](;1[a20]);2[t20])", "not ';'"),
        ("(;GM[Blokus])(;GM[Blokus])", "second game"),
        ("(;GM[Blokus]);1[a20])", "follows the game's end"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_blksgf(text)


def test_a_blocked_colour_may_pass():
    state = after(blokus(rules="duo"), 100)
    text = blksgf.write(state).decode().replace(")", ";B[];W[])")
    assert read_blksgf(text)["moves"] == state.snapshot()["moves"]


PARTS = st.sampled_from([*"()[];\\,BW1 \n", "GM", "AB", "e10", "j5", "z99", "a0", ";B[", ";W[j5]"]) | st.text(
    max_size=2
)
PLACES = st.integers(0, len(SAMPLE))
EDITS = st.builds(lambda at, cut, new: SAMPLE[:at] + "".join(new) + SAMPLE[at + cut :], PLACES, PLACES, st.lists(PARTS))
NEAR = st.builds(lambda at, new: SAMPLE[:at] + new + SAMPLE[at + 1 :], PLACES, PARTS)


@given(st.text() | EDITS | NEAR)
def test_any_text_gives_a_position_or_an_input_error(text):
    data = None
    with contextlib.suppress(InputError):
        data = read_blksgf(text)
    if data is not None:
        assert blokus(data["seats"], data["rules"]).from_snapshot(data).snapshot()["moves"] == data["moves"]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("board.size", 15),
        ("start.cells", "any_corner"),
        ("pieces.without", "X5"),
        ("bonus.all_pieces", 0),
        ("bonus.single_last", 0),
        ("score.per_seat", 0.5),
        ("game.colours", 3),
    ],
)
def test_house_rules_are_not_written(key, value):
    with pytest.raises(InputError, match=f"cannot express {key}={value}"):
        blksgf.write(position(rules={key: value}))


def test_a_gift_is_not_written():
    game = blokus()
    with pytest.raises(InputError, match="gift of points"):
        blksgf.write(game.new_state(0, {1: game.handicap(give={"point": 1})}))


def test_a_run_starts_from_a_file_and_its_replay_writes_one():
    data = cli_json("run", "blokus", "--from", write("in.blksgf", SAMPLE), "-n", 2, "-p", "biggest", "--jobs", 1)
    assert len(data["seats"]) == 2
    cli("replay", data["folder"], 1, "--export", "out.blksgf")
    moves = read_blksgf(Path("out.blksgf").read_text(encoding="utf-8"))["moves"]
    assert moves[:3] == [*MOVES, [1, "g11"]]
    assert "already over" in flat(cli("run", "blokus", "--from", "out.blksgf", status=2).stderr)


def test_the_image_shows_each_colour_where_it_lies():
    Path("board.png").write_bytes(drawing.png(position("1 a19,b19,a20,b20", "2 t20", "3 t1,t2")))
    image = (imread("board.png")[:, :, :3] * 255).round()
    height, width, _ = image.shape
    board = image[: int(height * 0.93)]  # without the legend
    blue, yellow, red = ((board == list(bytes.fromhex(fill[1:]))).all(axis=2).nonzero() for fill in drawing.FILLS[:3])
    assert len(blue[0]) > len(red[0]) > len(yellow[0]) > 0
    assert max(blue[0].mean(), yellow[0].mean()) < height / 4 < height * 3 / 4 < red[0].mean()
    assert blue[1].mean() < width / 4 < width * 3 / 4 < yellow[1].mean()
