"""Each rule of Citadels, in a position made for it."""

from collections import Counter

import pytest
from citadels_helpers import DECK, all_cards, game, offers, position

import simcli
from helpers import near_rate, offered, play
from simcli.engine.buffers import FloatBuffer
from simcli.errors import InputError
from simcli.games.citadels import CHARACTERS, DISTRICTS, constants

SEVEN = ["temple", "church", "monastery", "tavern", "market", "watchtower", "prison"]  # 12 points, three colours
PASS = ("take gold", "end turn")


def seen(state, key):
    return state.snapshot()[key]


def finish(state):
    while not state.is_over:
        state.apply("take gold" if "take gold" in offered(state) else "end turn")
    return state


def test_the_set_up():
    snapshot = game().new_state(1).snapshot()
    assert [len(hand) for hand in snapshot["hands"]] == [4] * 4
    assert (snapshot["gold"], snapshot["crown"], len(snapshot["deck"])) == ([2] * 4, 1, 66 - 16)
    view = game().new_state(1).view(0)
    colours = Counter(view.colour(card) for card in all_cards(snapshot).elements())
    assert colours == {"noble": 12, "religious": 11, "trade": 20, "military": 11, "special": 12}


def test_the_numbers_of_the_special_districts_match_the_table():
    for name in ("haunted city", "laboratory", "smithy", "observatory", "graveyard", "library", "great wall"):
        assert DISTRICTS[getattr(constants, name.upper().replace(" ", "_"))] == name
    assert (DISTRICTS[constants.THE_KEEP], DISTRICTS[constants.SCHOOL_OF_MAGIC]) == ("keep", "school of magic")
    assert len(DISTRICTS) == constants.KINDS


@pytest.mark.parametrize(("seats", "face_up", "choices"), [(3, 2, 4), (4, 2, 5), (5, 1, 6), (6, 0, 7), (7, 0, 7)])
def test_the_characters_are_laid_out(seats, face_up, choices):
    table = game(seats)
    for seed in range(40):
        state = table.new_state(seed)
        up, down = seen(state, "face_up"), seen(state, "face_down")
        assert (len(up), len(down), len(offered(state))) == (face_up, 1, choices)
        assert "king" not in up
        assert ("assassin" in up + down or "pick assassin" in offered(state)) == (seats > 3)


def test_the_king_lies_face_down_as_often_as_any_card_that_is_not_face_up():
    table, games = game(), 1_500
    assert near_rate(sum(seen(table.new_state(s), "face_down") == ["king"] for s in range(games)) / games, 1 / 6, games)


def draft(state):
    steps = []
    while state.view(0).phase == "draft":
        names = offered(state)
        steps.append((state.current_seat + 1, names[0].split()[0], len(names)))
        state.apply(names[0])
    return steps


def test_the_draft_starts_at_the_crown():
    state = position("-", crown=3, face_up=["thief", "bishop"], face_down=["king"])
    assert draft(state) == [(3, "pick", 5), (4, "pick", 4), (1, "pick", 3), (2, "pick", 2)]


def test_the_seventh_player_may_take_the_face_down_card():
    state = position("-", seats=7, face_down=["king"])
    play(state, *(f"pick {name}" for name in ("assassin", "thief", "magician", "bishop", "merchant", "architect")))
    assert offered(state) == ["pick king", "pick warlord"]
    assert seen(play(state, "pick king"), "face_down") == ["warlord"]


def test_two_or_three_players_take_two_characters_in_the_published_game():
    two, three, four = (simcli.load_game("citadels", seats, "published").new_state(1) for seats in (2, 3, 4))
    verbs = ["pick", "pick", "discard", "pick", "discard", "pick", "discard"]
    assert draft(two) == list(zip([1, 2, 2, 1, 1, 2, 2], verbs, range(7, 0, -1), strict=True))
    assert draft(three) == [(seat, "pick", 7 - step) for step, seat in enumerate([1, 2, 3, 1, 2, 3])]
    assert len(draft(four)) == 4
    with pytest.raises(InputError, match="3 to 7 seats"):
        game(2)


def test_a_turn_is_gold_or_cards_and_then_one_build():
    state = position("king", gold={1: 2}, hands={1: ["tavern", "temple", "church", "palace"]}, cities={1: ["church"]})
    assert offered(state) == ["draw cards", "take gold"]
    assert offered(play(state, "take gold")) == ["build tavern", "build temple", "end turn"]
    assert offered(play(state, "build tavern")) == ["end turn"]
    assert seen(state, "gold")[0] == 3


def test_duplicates_may_be_allowed():
    state = position("king", {"city.duplicates": True}, hands={1: ["church"]}, cities={1: ["church"]})
    assert seen(play(state, "take gold", "build church"), "cities")[0] == ["church", "church"]


def test_the_cards_not_kept_go_under_the_deck_in_order():
    state = position("king", {"turn.draw": 3}, deck=["manor", "castle", "manor", "docks"])
    assert offered(play(state, "draw cards")) == ["keep castle", "keep manor"]
    assert seen(play(state, "keep manor"), "deck") == ["docks", "castle", "manor"]


def test_a_short_deck():
    assert offered(position("king", deck=[])) == ["take gold"]
    assert seen(play(position("king", deck=["docks"]), "draw cards"), "hands")[0] == ["docks"]


@pytest.mark.parametrize(("character", "gold"), [("king", 2), ("bishop", 3), ("merchant", 2 + 1), ("warlord", 1)])
def test_income_counts_the_colour_and_the_school_of_magic(character, gold):
    state = position(character, cities={1: ["manor", "temple", "church", "tavern", "school of magic"]})
    assert seen(play(state, "income"), "gold")[0] == gold
    assert "income" not in offered(state)


def test_income_that_pays_nothing_is_not_offered():
    assert "income" not in offered(position("king", cities={1: ["temple"]}))
    assert "income" not in offered(position("architect", cities={1: ["school of magic"]}))


def test_the_murdered_miss_their_turn_and_a_murdered_king_is_crowned_at_the_end():
    state = position("assassin king bishop", face_up=["thief"])
    assert offers(state, "kill") == sorted(f"kill {name}" for name in CHARACTERS[1:])
    play(state, "kill king", *PASS)
    assert (state.current_seat, seen(state, "crown")) == (2, 1)
    assert (seen(play(state, *PASS), "crown"), state.round, state.current_seat) == (2, 2, 1)


def test_the_king_takes_the_crown_when_called():
    assert seen(position("bishop king"), "crown") == 2


def test_the_crown_stays_when_the_king_is_named_but_lies_face_down():
    state = play(position("assassin bishop", crown=3, face_down=["king"]), "kill king", *PASS, *PASS)
    assert (state.round, seen(state, "crown")) == (2, 3)


def test_the_thief_may_name_neither_the_assassin_nor_the_murdered_character():
    state = play(position("assassin thief"), "kill bishop", *PASS)
    assert offers(state, "rob") == ["rob architect", "rob king", "rob magician", "rob merchant", "rob warlord"]


def test_the_robbery_comes_when_the_victim_is_called_and_before_the_merchants_gold():
    state = play(position("thief merchant", gold={2: 5}), "rob merchant", "take gold")
    assert seen(state, "gold")[:2] == [2, 5]
    assert seen(play(state, "end turn"), "gold")[:2] == [7, 1]


def test_the_magician_swaps_even_with_an_empty_hand():
    state = position("magician", hands={3: ["temple", "tavern"]})
    assert offered(state) == ["draw cards", "swap 2", "swap 3", "swap 4", "take gold"]
    assert seen(play(state, "swap 3"), "hands") == [["temple", "tavern"], [], [], []]
    assert offered(state) == ["draw cards", "take gold"]


def test_a_magician_who_discards_one_of_two_churches_keeps_the_other():
    state = play(position("magician", hands={1: ["church", "church"]}), "redraw")
    assert offered(state) == ["discard church"]
    play(state, "discard church", "done")
    assert (seen(state, "hands")[0], seen(state, "deck")) == (["manor", "church"], [*DECK[1:], "church"])


def test_the_architect_draws_two_and_builds_three():
    state = position("architect", gold={1: 9}, hands={1: ["temple", "tavern", "watchtower"]})
    assert seen(state, "deck") == DECK[2:]
    assert offered(play(state, "take gold", "build temple", "build tavern", "build manor")) == ["end turn"]


def test_the_architect_draws_from_a_deck_of_one_card():
    state = position("architect", deck=["docks"])
    assert (seen(state, "hands")[0], seen(state, "deck")) == (["docks"], [])


def test_the_published_bonuses_come_after_gold_or_cards():
    merchant, architect = position("merchant", "published"), position("architect", "published")
    assert (seen(merchant, "gold")[0], seen(play(merchant, "take gold"), "gold")[0]) == (0, 3)
    assert seen(play(architect, "draw cards", "keep castle"), "hands")[0] == ["castle", "palace", "market"]


def test_the_warlord_pays_the_cost_less_one_and_ends_his_turn():
    state = position("warlord", cities={1: ["temple"], 2: ["docks", "harbor", "keep"], 3: [*SEVEN, "manor"]})
    assert offers(state, "destroy") == []
    assert offers(play(state, "take gold"), "destroy") == ["destroy docks of 2", "destroy temple of 1"]
    play(state, "destroy docks of 2")
    assert (seen(state, "gold")[0], seen(state, "deck")[-1], state.is_over) == (0, "docks", True)


def test_the_bishop_is_safe_from_the_warlord():
    state = play(position("warlord bishop", cities={2: ["church"]}), *PASS, "take gold")
    assert offered(state) == ["end turn"]


def test_a_murdered_bishops_church_can_be_destroyed_for_one_gold():
    state = position("warlord bishop assassin", cities={2: ["church"]})
    play(state, "kill bishop", *PASS, "take gold", "destroy church of 2")
    assert (seen(state, "gold")[0], seen(state, "cities")[1]) == (1, [])


@pytest.mark.parametrize(("district", "discount", "price"), [("docks", 1, 3), ("great wall", 1, 5), ("temple", 3, 1)])
def test_the_great_wall_protects_the_other_districts(district, discount, price):
    city = ["docks", "temple", "great wall"]
    state = position("warlord", {"warlord.discount": discount}, gold={1: 8}, cities={2: city})
    assert seen(play(state, "take gold", f"destroy {district} of 2"), "gold")[0] == 10 - price


def test_a_card_recovered_by_the_graveyard_is_not_also_under_the_deck():
    state = position("warlord", gold={3: 1}, cities={2: ["temple"], 3: ["graveyard"]})
    play(state, "take gold", "destroy temple of 2")
    assert (state.current_seat, offered(state)) == (2, ["decline", "recover"])
    assert seen(play(state.clone(), "decline"), "deck") == [*DECK, "temple"]
    play(state, "recover")
    assert (seen(state, "hands")[2], seen(state, "gold")[2], seen(state, "deck")) == (["temple"], 0, DECK)


@pytest.mark.parametrize(
    ("owner", "gold", "target"), [(1, 9, "temple of 2"), (3, 0, "temple of 2"), (3, 9, "graveyard of 3")]
)
def test_the_graveyard_serves_neither_the_warlord_nor_the_penniless_nor_itself(owner, gold, target):
    state = position("warlord", gold={1: 9, 3: gold}, cities={2: ["temple"], owner: ["graveyard"]})
    assert play(state, "take gold", f"destroy {target}").round == 2


def test_the_laboratory_and_the_smithy_work_at_once_and_once_a_turn():
    state = position("king", gold={1: 7}, hands={1: ["smithy", "temple"]}, cities={1: ["laboratory"]})
    play(state, "laboratory temple", "take gold", "build smithy", "smithy")
    assert (seen(state, "gold")[0], seen(state, "hands")[0]) == (7 + 1 + 2 - 5 - 2, DECK[:3])
    assert (seen(state, "deck"), offered(state)) == ([*DECK[3:], "temple"], ["end turn"])


def test_the_observatory_and_the_library():
    assert len(offered(play(position("king", cities={1: ["observatory"]}), "draw cards"))) == 3
    assert seen(play(position("king", cities={1: ["library"]}), "draw cards"), "hands")[0] == DECK[:2]
    both = play(position("king", cities={1: ["library", "observatory"]}), "draw cards", "keep palace", "keep manor")
    assert (seen(both, "hands")[0], seen(both, "deck")[-1]) == (["manor", "palace"], "castle")


def test_the_powers_can_be_switched_off():
    cities = {1: ["school of magic", "laboratory", "smithy"], 2: ["keep", "great wall"]}
    state = position("warlord", {"city.powers": False}, hands={1: ["palace"]}, cities=cities)
    assert offered(play(state, "take gold")) == ["destroy keep of 2", "end turn"]


def test_the_dragon_gate_scores_eight():
    assert position("king", cities={1: ["dragon gate"], 2: ["university"]}).scores() == [8, 8, 0, 0]


def test_points_follow_the_cost_unless_they_are_set():
    rules = {"district.town_hall.cost": 3, "district.tavern.points": 4, "district.university.cost": 1}
    state = position("king", rules, cities={1: ["town hall"], 2: ["tavern"], 3: ["university"]})
    assert state.scores() == [3, 4, 8, 0]


def test_the_round_is_played_out_and_the_first_complete_city_earns_more():
    state = position("bishop king", gold={1: 1, 2: 1}, hands={1: ["manor"], 2: ["manor"]}, cities={1: SEVEN, 2: SEVEN})
    assert not play(state, "take gold", "build manor", "end turn", "take gold", "build manor").is_over
    assert (finish(state).outcome, state.scores(), state.winners()) == ("win", [15 + 2, 15 + 4, 0, 0], [1])


def test_the_haunted_city_takes_a_colour_unless_built_in_the_last_round():
    four = ["manor", "temple", "tavern", "keep"]  # 8 points, and no military district
    old = position("king", cities={1: [*four, "haunted city"], 2: [*SEVEN, "manor"]})
    assert finish(old).scores()[0] == 10 + 3
    for other, score in (([*SEVEN, "manor"], 10), (SEVEN, 10 + 3)):
        new = position("king", hands={1: ["haunted city"]}, cities={1: four, 2: other})
        assert play(new, "take gold", "build haunted city", "end turn").scores()[0] == score
    special = position("king", hands={1: ["haunted city"]}, cities={1: [*SEVEN[1:], "manor"]})
    assert play(special, "take gold", "build haunted city").scores()[0] == 16 + 3 + 4  # it is special itself


def test_a_tie_goes_to_district_points_then_gold_and_is_then_shared():
    rules = {"city.size": 3}
    cities = {1: ["temple", "tavern", "watchtower"], 2: ["palace", "market"], 3: ["cathedral", "church"]}  # 7 each
    assert finish(position("king", rules, cities=cities, gold={1: 9, 3: 1})).winners() == [2]
    shared = finish(position("king", rules, cities=cities, gold={1: 9}))
    assert (shared.winners(), [shared.place(seat) for seat in range(4)]) == ([1, 2], [3, 1, 1, 4])


def test_the_game_is_unfinished_after_the_last_round_allowed():
    state = finish(position("king", {"game.max_rounds": 5}, round=5, cities={1: ["manor"]}))
    assert (state.outcome, state.round, state.winners()) == ("unfinished", 5, [])


def test_the_measures_count_what_happened():
    state = position("-", face_up=["magician", "bishop"], face_down=["architect"], gold={3: 4}, hands={1: ["temple"]})
    play(state, "pick assassin", "pick thief", "pick warlord", "pick king", "kill king", "take gold", "build temple")
    play(state, "end turn", "rob warlord", *PASS, "take gold", "destroy temple of 1")
    counted = []
    for seat in range(4):
        row = FloatBuffer()
        state.measure_seat(seat, row)
        counted.append({name: n for name, n in zip(state.game.seat_measures, row.as_list(), strict=True) if n})
    assert counted == [
        {"picked_assassin": 1, "built_temple": 1, "districts_lost": 1},
        {"picked_thief": 1, "gold_stolen": 4},
        {"picked_warlord": 1, "robbed_warlord": 1, "districts_destroyed": 1},
        {"picked_king": 1, "killed_king": 1},
    ]
