"""Rules, strategy and position files as people type them: the clean file's result, or the cause and the line."""

import json
import re
import unicodedata
from pathlib import Path

import pytest

import simcli
from helpers import cli, write
from simcli import InputError
from simcli.authoring.cards import Sheet
from simcli.plans.options import PlanOptions

BOT = """
    from simcli import Strategy

    class Bot(Strategy):
        def __init__(self, depth: int = 1, shy=None, share=None, weights=()): ...

        def choose(self, view, legal):
            return legal[0]
"""


def keywords(player):
    return PlanOptions(players=player).plan().players[0].keywords("wildcard")


def position(name, text, game="wildcard"):
    plan = PlanOptions(game, position=write(name, text)).plan()
    return plan.build_game().from_snapshot(plan.position, 0)


@pytest.mark.parametrize(
    "text",
    [
        "[Trade]\nfood per gold = 2,5  # cheaper\n[battle]\ncapture_army = No\ntiming = end of round",
        "battle.timing = \u201cend_of_round\u201d\ntrade.food_per_gold = 5/2\n[battle]\ncapture_army = FALSE\n[army]",
        "```toml\nbattle = {capture army = off, timing = end_of_round}\ntrade.food_per_gold = 2.500\n```",
        '// mine\n{"trade.food_per_gold": "2,5", // why\n"battle": {"capture_army": 0, "timing": "end_of_round",},\n}',
    ],
)
def test_rules_need_no_quotation_marks(text):
    expected = {"trade.food_per_gold": 2.5, "battle.capture_army": False, "battle.timing": "end_of_round"}
    assert PlanOptions(rules=write("r.txt", text)).plan().rule_set().changes == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("r.toml", "army.archer = 3\n\n[ARMY]\nArcher = 3", "line 4: .* twice: here, and on line 1"),
        ("r.toml", "army.archer = 3\n[army]\narcher = 3", "line 3: .* twice: here, and on line 1"),
        ("r.json", '{"army": {"archer": 3},\n"army.archer": 3}', "line 2: .* twice: here, and on line 1"),
        ("r.toml", 'preset = """\nfair"""\nPreset = fair', "line 3: The preset is given twice"),
        ("r.toml", "trade.offers = [\n]\narmy.archer = 2,5", "line 3: army.archer must be a whole number"),
        ("r.toml", "game.max_rounds = 2,000", "line 1: .* could mean 2000 or 2\\. Write"),
        ("r.toml", "game.max_rounds = 2.000", "line 1: .* could mean 2000 or 2\\."),
        ("r.toml", "army.archer = 2²", "must be a number"),
        ("r.toml", "[army]\n[armys]", "line 2: Unknown heading 'armys'. Did you mean 'army'"),
        ("r.toml", "army.archer = {}", "must be a number"),
        ("r.toml", "[army]\narcher = 3\npreset = fair", "line 3: .* move it above the first heading"),
        ("r.json", '{\n"army.archer": 2,5}', "line 2: .* in double quotes"),
        ("r.txt", "army.archer,3", "must end in .csv"),
        ("r.toml", "{\\rtf1 army.archer = 3}", "Save it as plain text"),
        ("r.csv", "key,value", "holds no rules"),
    ],
)
def test_a_mistake_in_the_rules_has_its_line(name, text, message):
    assert re.search(message, cli("rules", "wildcard", "--rules", write(name, text), status=2).stderr)


def test_paths_and_names_match_however_their_accents_are_composed():
    write(unicodedata.normalize("NFD", "mes règles/é.toml"), "army.archer = 3")
    assert simcli.load_game("wildcard", rules="mes règles/é.toml").rules["army.archer"] == 3
    assert Sheet.read(Path(write("c.csv", unicodedata.normalize("NFD", "name,cost\nÉpée,1")))).deck({}) == ["Épée"]
    assert "There is no rules file" in cli("rules", "wildcard", "--rules", "~$mine.xlsx", status=2).stderr


@pytest.mark.parametrize("file", ["old\\new.py", '"old\\new.py"', '".\\old\\new.py"'])
def test_a_strategy_file_as_it_is_typed(file):
    write("old/new.py", BOT)
    text = f'File = {file}\n"Parameters.Depth" = "3"\n[parameters]\nshy = no\nshare = 2,5\nweights = [1/2, yes, a]'
    assert keywords(write("s.toml", text)) == {"depth": 3, "shy": False, "share": 2.5, "weights": [0.5, True, "a"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nmae = x", "\\(line 2\\): 'nmae'"),
        ("[parameters]\n\ndepht = 1", "\\(line 4\\): 'depht'"),
        ("[parameters]\ndepth = 1\nDepth = 2", "given twice .* lines 3 and 4"),
        ('"parameters.depth" = 1\n[parameters]\ndepth = 2', "given twice .* lines 2 and 4"),
        ("[parameters]\ndepth = 2.000", "\\(line 3\\): '2.000' could mean"),
        ("[parameters]\nweights = 1, 2, 3", "\\(line 3\\) must be a list"),
    ],
)
def test_a_mistake_in_a_strategy_file_has_its_line(text, message):
    with pytest.raises(InputError, match=message):
        keywords(write("s.toml", f"file = {write('bot.py', BOT)}\n{text}"))


@pytest.mark.parametrize("number", ["5/2", "2,5", "'2,5'"])
def test_a_parameter_may_be_a_fraction(number):
    assert keywords(f"turtle(growth={number}, caution=1)") == {"growth": 2.5, "caution": 1}


def test_a_position_may_have_dotted_keys_in_any_case():
    state = position("p.json", '{"HANDS": [{"Attack": "1"}, {"archer": 2}], "Turn.Seat": 2, "rules.army.archer": 7}')
    assert (state.current_seat, state.scores()) == (1, [0, 14])


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ('"rund": 2', "p.json: Unknown key in the position \\(line 2\\): 'rund'"),
        ('"turn": {"seat": 1,\n"fase": "trade"}', "\\(line 3\\): 'fase'"),
        ('"turn.seat": 1, "turn.fase": "trade"', "\\(line 2\\): 'fase'"),
        ('"round.number": 2', "\\(line 2\\) must be a number"),
        ('"Hands": []', "given twice in the position, on lines 1 and 2"),
        ('"turn.seat": 1,\n"turn": {"Seat": 1}', "given twice .* lines 2 and 3"),
        ('"rules": {\n"army.archr": 3}', "p.json, line 3: Unknown rule key"),
        ('"round": NaN', "line 2: NaN is not a number"),
    ],
)
def test_a_mistake_in_a_position_has_its_line(rest, message):
    with pytest.raises(InputError, match=message):
        position("p.json", '{"hands": [{"attack": 1}, {}],\n' + rest + "}")


def test_an_illegal_move_in_a_game_record_has_its_line():
    with pytest.raises(InputError, match=r"p\.blksgf, line 4: Move 2"):
        position("p.blksgf", "(;GM[Blokus]C[two\nlines]\n;1[a20]\n;2[a1])", "blokus")
    with pytest.raises(InputError, match=r"must end in \.json or \.blksgf"):
        position("p.sgf", "(;GM[Blokus])", "blokus")


class Forgetful(simcli.Game):
    def setup(self, state):
        state.coins = 0

    def actions(self, state, seat):
        return ["take", "leave"] if state.coins < 3 else ["leave"]

    def apply(self, state, seat, action):
        state.last = action

    def score(self, state, seat):
        return state.coins


def test_the_table_of_a_plain_game_holds_only_what_its_rules_keep():
    game = simcli.load_game(Forgetful, seats=2)
    state = game.new_state(0)
    state.apply("take")
    saved = json.loads(json.dumps(state.snapshot()))
    retyped = {name.title(): value for name, value in saved["table"].items()}
    assert game.from_snapshot({**saved, "table": retyped}).snapshot() == saved
    for extra, message in (("coinz", "Did you mean 'coins'"), ("COINS", "given twice")):
        with pytest.raises(InputError, match=message):
            game.from_snapshot({**saved, "table": {**saved["table"], extra: 5}})
    with pytest.raises(InputError, match="cannot go on from this position: TypeError"):
        PlanOptions(Forgetful, position={**saved, "table": {**saved["table"], "coins": "many"}}).plan()
