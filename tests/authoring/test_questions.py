"""`state.ask`: questions in the middle of an action."""

import collections
import itertools
import json
import random
from pathlib import Path

import pytest
from asking_games import Draft, Guess, Pass, Peek, Script, Skirmish

import simcli
from helpers import ROOT, cli, cli_json, flat, near_rate, offered, play, write

REAL = ROOT / "tests" / "real_games"
SIEGE = str(ROOT / "examples" / "siege.py")


def scripted(script, seed=0):
    game = type("Scripted", (Script,), {"script": lambda self, state: script(state)})
    return play(simcli.load_game(game).new_state(seed), "go")


def result(state):
    assert state.is_over
    return state.view(0).result


@pytest.mark.parametrize(
    ("script", "menu", "text", "answers", "expected"),
    [
        (lambda s: s.ask(1, "duck"), ["do not duck", "duck"], "Do you want to duck?", ["do not duck"], False),
        (lambda s: s.ask(1, "take", ["a", "b", "a"]), ["take a", "take b"], "Choose one to take.", ["take b"], "b"),
        (
            lambda s: s.ask(1, "take", ["a"], optional=True),
            ["take a", "take nothing"],
            "or none",
            ["take nothing"],
            None,
        ),
        (lambda s: s.ask(1, "bid", range(2)), ["bid 0", "bid 1"], "Choose a number to bid.", ["bid 0"], 0),
        (
            lambda s: s.ask(1, "cut", [*"aab"], exactly=2),
            ["cut a", "cut b"],
            "Choose 2",
            ["cut a", "cut a"],
            ["a", "a"],
        ),
        (
            lambda s: s.ask(1, "cut", [*"ab"], up_to=5),
            ["cut a", "cut b", "cut nothing"],
            "up to 2",
            ["cut b", "cut no more"],
            ["b"],
        ),
        (lambda s: s.ask(1, "cut", [*"ab"], at_least=1), ["cut a", "cut b"], "1 to 2", ["cut b", "cut a"], ["b", "a"]),
        (
            lambda s: s.ask(1, "lay", [*"ab"], ordered=True),
            ["lay a", "lay b"],
            "first?",
            ["lay b", "lay a"],
            ["b", "a"],
        ),
    ],
)
def test_each_form_of_question(script, menu, text, answers, expected):
    state = scripted(script)
    assert (state.current_seat, offered(state)) == (1, menu)
    assert text in state.view(1).question.text and state.view(0).question is None
    assert result(play(state, *answers)) == expected


def test_a_question_with_one_possible_answer_is_not_put():
    def script(state):
        forms = [{}, {"up_to": 3}, {"exactly": 3}]
        return [*(state.ask(0, "take", [], **each) for each in forms), state.ask(0, "take", ["a", "b"], exactly=-1)]

    assert result(scripted(script)) == [None, [], [], []]
    assert result(scripted(lambda state: state.ask(0, "take", ["a", "b"], exactly=4))) == ["a", "b"]


def test_four_of_ten_cards_are_reached_through_menus_of_ten_at_most():
    def ends(state):
        if state.is_over:
            return {frozenset(result(state))}
        assert len(state.legal_actions()) <= 10
        chosen = list(map(int, state.view(0).question.chosen))
        rising = [name for name in offered(state) if int(name.split()[1]) > max(chosen, default=0)]
        return set().union(*(ends(play(state.clone(), name)) for name in rising))

    state = scripted(lambda state: state.ask(0, "keep", state.hands[0], exactly=4))
    assert ends(state) == set(map(frozenset, itertools.combinations(state.view(0).hands[0], 4)))


def test_dice_that_were_rolled_stay_and_later_ones_follow_a_new_seed():
    state = scripted(lambda state: [state.roll(10**6), state.ask(0, "go on"), state.roll(10**6)])
    first, _, second = result(play(state.clone(), "go on"))
    again = result(play(state.game.from_snapshot(json.loads(json.dumps(state.snapshot()))), "go on"))
    other = result(play(state.game.from_snapshot(state.snapshot(), seed=5), "go on"))
    sample = result(play(state.view(0).sample(3), "go on"))
    assert again == [first, True, second]
    assert other[0] == sample[0] == first and len({second, other[2], sample[2]}) == 3


def test_a_sample_keeps_what_was_drawn_and_redraws_a_secret_that_the_rules_hold_in_a_variable():
    state = play(simcli.load_game(Guess).new_state(1), "go")
    truth, cards = result(play(state.clone(), "guess 1"))[0], []
    for seed in range(600):
        sample = state.view(0).sample(seed)
        assert sample.view(0).hands[0] == state.view(0).hands[0]
        before, _, after = result(play(sample, "guess 1"))
        assert before == after
        cards.append(before)
    assert near_rate(cards.count(truth) / 600, 1 / 29, 600)  # it has not seen 29 of the 40 cards


def test_a_sample_keeps_an_answer_that_was_heard_and_redraws_those_that_were_not():
    state = play(simcli.load_game(Pass).new_state(1), "go")
    card = state.view(1).hands[1][0]
    play(state, f"offer {card}", "bid 7", "wager 9")
    assert state.view(0).question.earlier == [(2, "bid 7")]
    cards, bids, wagers = zip(*(result(play(state.view(0).sample(seed), "accept")) for seed in range(600)), strict=True)
    assert set(bids) == {7} and near_rate(wagers.count(9) / 600, 1 / 100, 600)
    assert near_rate(cards.count(card) / 600, 1 / 30, 600)
    assert "under_way" not in state.view(0).snapshot() and state.view(0).sample(0).snapshot()["under_way"] == {}


def test_seats_that_answer_at_once_see_nothing_of_each_other():
    state = play(simcli.load_game(Draft).new_state(2), "go")
    start, hands = state.view(1).snapshot(), [sorted(state.view(seat).hands[seat]) for seat in range(3)]
    play(state, f"pass {hands[0][0]}", f"pass {hands[0][1]}")
    assert state.current_seat == 1 and state.view(1).snapshot() == start
    sample = play(state.view(1).sample(0), f"pass {hands[1][0]}", f"pass {hands[1][1]}")
    assert sample.current_seat == 0 and offered(sample) == sorted(f"pass {card}" for card in sample.view(0).hands[0])
    assert sorted(sample.view(0).hands[0]) != hands[0]
    play(state, *(f"pass {card}" for hand in hands[1:] for card in hand[:2]))
    assert sorted(state.view(1).hands[1]) == sorted(hands[0][:2] + hands[1][2:])


@pytest.mark.parametrize("game", [Guess, Pass, Draft, Skirmish, SIEGE, str(REAL / "dominion_asking.py")])
def test_check_passes(game):
    checked = simcli.check(game, games=2 if isinstance(game, str) else 8, seats=3 if game == SIEGE else None)
    assert checked.passed, str(checked)


def test_check_finds_a_question_about_cards_that_the_seat_was_not_shown():
    assert "is asked to keep cards that it does not know" in flat(str(simcli.check(Peek, games=2)))


def test_mistakes_name_their_cause():
    with pytest.raises(TypeError, match="must be a list"):
        scripted(lambda state: state.ask(0, "take", "abc"))
    with pytest.raises(ValueError, match="no seat 3"):
        scripted(lambda state: state.ask(3, "duck"))
    counter = itertools.count()
    with pytest.raises(Exception, match="asked other questions when it was run again"):
        play(scripted(lambda state: state.ask(next(counter), "duck")), "duck")
    early = type("Early", (Script,), {"setup": lambda self, state: state.ask(0, "duck")})
    with pytest.raises(simcli.PlayError, match="only within apply or resolve"):
        simcli.load_game(early)
    state = scripted(lambda state: state.ask(0, "duck"))
    position = state.snapshot()
    position["table"]["result"] = 5
    with pytest.raises(simcli.InputError, match="middle of an action"):
        state.game.from_snapshot(position)


def test_a_question_may_come_from_another_file_and_a_game_may_keep_its_own_ask():
    write("powers.py", 'def duck(state):\n    return state.ask(0, "duck")\nPOWERS = {"go": duck}')
    body = """
        import powers
        from simcli import Game
        class Mine(Game):
            def setup(self, state): state.own = 0
            def actions(self, state, seat): return ["go"]
            def apply(self, state, seat, action): state.finish(winner=int(powers.POWERS[action](state)))
    """
    assert play(simcli.load_game(write("mine.py", body)).new_state(0), "go", "duck").winners() == [1]
    own = body.replace("state.own = 0", "state.ask = 1").replace("powers.POWERS[action](state)", "state.ask")
    assert play(simcli.load_game(write("own.py", own)).new_state(0), "go").winners() == [1]


SAME = {"stop trashing": "stop", "trash nothing": "stop", "trash no more": "stop", "do not reshuffle": "keep deck"}


def course(game, seed):
    """A player that goes by the names on offer, and always reveals a Moat."""
    state, rng, moves = game.new_state(seed), random.Random(seed), []
    while not state.is_over:
        menu = {SAME.get(name, name): name for name in offered(state)}
        if "reveal Moat" in menu or len(menu) == 1:
            state.apply(menu.get("reveal Moat") or offered(state)[0])
            continue
        moves.append((state.current_seat, sorted(menu)))
        state.apply(menu[rng.choice(sorted(menu))])
    return moves, state.scores(), state.winners(), state.round, [state.view(seat).hands[seat] for seat in (0, 1)]


@pytest.mark.parametrize("rules", [{}, {"card.workshop.supply": 10, "card.gardens.supply": 8}])
def test_dominion_with_questions_plays_as_the_one_with_phases(rules):
    old = simcli.load_game(str(REAL / "dominion.py"), set=rules)
    new = simcli.load_game(str(REAL / "dominion_asking.py"), set={**rules, "card.throne room.supply": 0})
    verbs = collections.Counter()
    for seed in range(30):
        found = course(new, seed)
        assert found == course(old, seed)
        verbs.update(name.split()[0] for _, menu in found[0] for name in menu)
    assert verbs.keys() >= {"trash", "discard", "reshuffle", *["gain"] * bool(rules)}


def with_hands(own, rivals):
    game = simcli.load_game(str(REAL / "dominion_asking.py"))
    position = game.new_state(0).snapshot()
    for hand, cards in zip(position["table"]["hands"], (own, rivals), strict=True):
        hand["items"] = cards
    position["table"]["owned"][0] += own
    position["table"]["owned"][1] += rivals
    position["table"] |= {"phase": "action", "coins": 0}
    return game.from_snapshot(position)


def test_a_moat_interrupts_each_half_of_a_doubled_militia():
    state = with_hands(["Throne Room", "Militia", "Smithy"], ["Moat", "Gold", "Estate", "Copper", "Duchy"])
    play(state, "play Throne Room", "double Militia", "reveal Moat")
    assert (state.current_seat, state.view(1).coins, offered(state)) == (1, 4, ["do not reveal Moat", "reveal Moat"])
    for each in (state, state.view(1).sample(0), state.game.from_snapshot(state.snapshot())):
        play(each, "do not reveal Moat", "discard Estate", "discard Duchy")
        assert (each.current_seat, each.view(1).hands[1], each.view(0).phase) == (0, ["Moat", "Gold", "Copper"], "buy")
        assert each.view(0).played == ["Throne Room", "Militia"]


def test_a_throne_room_on_a_throne_room_doubles_two_cards():
    state = with_hands(["Throne Room", "Throne Room", "Woodcutter", "Market"], ["Copper"])
    play(state, "play Throne Room", "double Throne Room", "double Woodcutter")  # the Market is then the only choice
    assert (state.view(0).buys, state.view(0).played.count("Market")) == (1 + 2 + 2, 1)


def test_a_rival_is_not_told_of_a_moat_that_was_kept_back():
    state = play(with_hands(["Militia"], ["Moat", "Gold", "Estate", "Copper"]), "play Militia")
    (declined,) = (each for each in state.legal_actions() if state.action_name(each) == "do not reveal Moat")
    assert state.game.narrate_for(0, state, declined, play(state.clone(), declined)) == []


def test_answers_are_tallied_and_can_be_forbidden_but_balance_does_not_test_them():
    table = simcli.run(SIEGE, 30, players="random", seats=2, jobs=1, forbid="burn Hut", forbid_everyone=True).actions
    taken = table.groupby("option").taken.sum()
    assert taken["burn Penny"] > 0 and taken.get("burn Hut", 0) < taken["burn Penny"] / 5
    assert {each.split()[0] for each in simcli.load_game(SIEGE).known_options()} == {"buy", "play", "pass"}


def test_a_person_reads_the_question_and_can_undo_an_answer():
    Path("position.json").write_text(json.dumps(with_hands(["Chapel", "Estate", "Gold"], ["Copper"]).snapshot()))
    typed = "play Chapel\ntrash Gold\nundo\ntrash Estate\nhint\ntrash no more\nquit\n"
    words = ["play", REAL / "dominion_asking.py", "--from", "position.json", "--against", "random", "--out", "game"]
    said = flat(cli(*words, typed=typed).stdout)
    assert said.count("Choose up to 2 to trash, one at a time.") == 4 and "So far: Estate." in said
    assert "hands: Gold" in said.rpartition("trash no more.")[2]


def test_searches_the_learner_and_a_run_from_an_exported_question_work():
    players = ["-p", "ismcts(iterations=5)", "-p", "learned", "--seats", 2, "--set", "game.rounds=6"]
    assert cli_json("run", SIEGE, *players, "-n", 4)["outcomes"]["unfinished"] == 0
    state = play(with_hands(["Militia"], ["Moat", "Gold", "Estate", "Copper"]), "play Militia")
    assert (
        simcli.run(str(REAL / "dominion_asking.py"), 4, players="greedy", position=state.snapshot()).data["games"] == 4
    )


def test_an_environment_asks_the_seat_that_must_answer():
    pytest.importorskip("pettingzoo")
    env, rng, names = simcli.env(Skirmish), random.Random(0), set()
    for seed in range(5):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, ended, cut, _ = env.last()
            action = None if ended or cut else rng.choice(seen["action_mask"].nonzero()[0])
            names.add(action is not None and env.unwrapped.action_names[action].split()[0])
            env.step(action)
    assert names >= {"attack", "hit", "block"}


def test_a_pile_that_starts_empty_is_sampled_with_its_owner_s_deck():
    state = simcli.load_game(SIEGE, seats=2).new_state(0)
    hands = {tuple(sorted(state.view(0).sample(seed).view(1).hands[1])) for seed in range(200)}
    assert {hand.count("Hut") for hand in hands} == {0, 1, 2, 3}
