"""Piles stay covered however they are kept and replaced, and a seat knows just what it has seen."""

import collections
import dataclasses
import json
import types

import pytest

import simcli
from helpers import near_rate
from simcli import Game, PlayError


def table(setup, *steps, seats=3, seed=0, cloned=False):
    """The state after each of `steps` has changed it, in an action of its own."""

    class Scripted(Game):
        min_seats = max_seats = seats

        def setup(self, state):
            state.done = 0
            setup(state)

        def actions(self, state, seat):
            return ["go"]

        def apply(self, state, seat, action):
            steps[state.done](state)
            state.done += 1

    state = simcli.load_game(Scripted).new_state(seed)
    for _ in steps:
        state = state.clone() if cloned else state
        state.apply("go")
    return state


def dealt(state):
    state.deck = state.shuffled(range(1, 31))
    state.hands = state.deal(state.deck, 2)
    state.market = state.deck.draw(3)
    state.discards = []
    state.aside = state.face_down(state.deck)


def run(code, **names):
    return lambda state: exec(code, {"state": state, "s": state, **globals(), **names})


def after(*codes, **options):
    return table(dealt, *map(run, codes), **options)


def known(state, seat, owner):
    """The cards of a hand that a seat's view shows. Each must be there, and in every sample."""
    shown = collections.Counter(card for card in state.view(seat).hands[owner] if card is not None)
    for twin in (state, *map(state.view(seat).sample, range(5))):
        assert not shown - collections.Counter(twin.view(owner).hands[owner])
    restored = state.game.from_snapshot(json.loads(json.dumps(state.snapshot())))
    assert restored.view(seat).hands == state.view(seat).hands
    return sorted(shown.elements())


@dataclasses.dataclass
class Player:
    hand: list


@dataclasses.dataclass(frozen=True)
class Frozen:
    hand: list


# How the hands are kept, and how seat 1's is then reached.
KEPT = {
    "deal": ("s.deal(s.deck, 2)", "s.hands[1]"),
    "list": ("[s.face_down(s.deck, 2, n) for n in range(3)]", "s.hands[1]"),
    "dict": ("{n: s.face_down(s.deck, 2, n) for n in range(3)}", "s.hands[1]"),
    "objects": ("[Player(hand) for hand in s.deal(s.deck, 2)]", "s.hands[1].hand"),
    "dict of objects": ("{'all': {n: Player(h) for n, h in enumerate(s.deal(s.deck, 2))}}", "s.hands['all'][1].hand"),
    "nested": ("[[[], [hand]] for hand in s.deal(s.deck, 2)]", "s.hands[1][1][0]"),
    "in a tuple": ("(1, list(s.deal(s.deck, 2)))", "s.hands[1][1]"),
    "alone": ("s.face_down(s.deck, 2, 1)", "s.hands"),
}


def seen_by(state, seat, path):
    return list(eval(path, {"s": state.view(seat)}))


@pytest.mark.parametrize("when", ["setup", "action", "action of a clone"])
@pytest.mark.parametrize("kept", KEPT)
def test_a_hand_stays_covered_and_can_be_used_at_once(kept, when):
    hands, path = KEPT[kept]
    setup = f"s.deck = s.shuffled(range(30)); s.hands = {hands}"
    change = f"new = sorted({path}); {path} = new; new.append(99); {path}.show(to=2); {path}.append(s.deck.draw())"
    if when == "setup":
        state = table(run(f"{setup}; {change}"))
    else:
        state = table(run(setup), run("pass"), run(change), cloned=when != "action")
    own = seen_by(state, 1, path)
    assert own[2] == 99 and None not in own
    assert seen_by(state, 0, path) == [None] * 4
    assert seen_by(state, 2, path) == [*own[:3], None]


@pytest.mark.parametrize(
    ("setup", "path"),
    [
        ("s.hands = [sorted(hand) for hand in s.deal(s.deck, 2)]", "s.hands[1]"),
        ("s.hands = [Player(sorted(hand)) for hand in s.deal(s.deck, 2)]", "s.hands[1].hand"),
        ("s.hands = s.deal(s.deck, 2); s.hands = [hand[::-1] for hand in s.hands]", "s.hands[1]"),
        ("s.hands = {}\nfor n in range(3): s.hands[n] = s.face_down(s.deck, 0, n); s.hands[n] = [n, 7]", "s.hands[1]"),
    ],
)
def test_hands_that_the_set_up_copies_stay_covered(setup, path):
    state = table(run(f"s.deck = s.shuffled(range(30))\n{setup}"))
    assert seen_by(state, 0, path) == [None, None] and None not in seen_by(state, 1, path)


@pytest.mark.parametrize(
    ("hands", "change"),
    [
        ("Frozen(hand)", "s.players[1] = dataclasses.replace(s.players[1], hand=sorted(s.players[1].hand))"),
        ("types.SimpleNamespace(hand=hand)", "s.players[1].hand = sorted(s.players[1].hand)"),
        ("Player(hand)", "s.players = [Player(list(each.hand)) for each in s.players]"),
    ],
)
def test_a_hand_stays_covered_in_a_new_holder(hands, change):
    setup = run(f"s.players = [{hands} for hand in s.deal(s.shuffled(range(9)), 2)]", types=types)
    assert table(setup, run(change)).view(0).players[1].hand == [None, None]


def test_another_name_for_a_hand_does_not_change_its_owner():
    state = after("s.current = s.hands[0]", "s.current = s.hands[1]", "s.current = s.hands[2]")
    assert [known(state, 0, owner) for owner in (1, 2)] == [[], []]


@pytest.mark.parametrize("refill", ["s.deck, s.discards = s.discards, []", "s.deck, s.discards = s.discards, s.deck"])
def test_discards_become_a_deck_in_the_middle_of_an_action(refill):
    state = after(
        "s.discards += s.deck.draw(99)",
        f"{refill}; s.shuffle(s.deck); s.hands[1].append(s.deck.draw()); s.discards.append(s.deck.draw())",
    )
    assert state.view(0).deck == [None] * 19 and state.view(0).discards != [None] and known(state, 0, 1) == []


@pytest.mark.parametrize("kind", ["tuple", "set", "collections.deque", "collections.Counter"])
def test_what_cannot_be_covered_is_refused(kind):
    with pytest.raises(PlayError, match=r"every seat would see its cards. Use a list"):
        after(f"s.hands[1] = {kind}(s.hands[1])")


LOOK, PICK_UP = "s.hands[1].show(to=0)", "s.hands[1].append(s.market.pop())"


@pytest.mark.parametrize(
    ("steps", "by_seat_0", "by_seat_2"),
    [
        ([LOOK], 2, 0),
        ([LOOK, "s.hands[1].append(s.deck.draw())"], 2, 0),
        ([LOOK, "s.discards.append(s.hands[1].pop())"], 1, 0),
        ([LOOK, "s.discards += s.hands[1]; s.hands[1] = s.deck.draw(2)"], 0, 0),
        ([LOOK, "s.hands[1] = sorted(s.hands[1] + s.deck.draw(1))"], 2, 0),
        ([LOOK, "s.aside.append(s.hands[1].pop())"], 0, 0),
        ([LOOK, "s.hands[0].append(s.hands[1].pop(s.roll(2) - 1))"], 1, 0),
        (["s.hands[1].show(to=0, always=True)", "s.hands[1].append(s.deck.draw())"], 3, 0),
        ([PICK_UP], 1, 1),
        (["s.roll(); " + PICK_UP], 1, 1),
        ([PICK_UP + "; s.market.append(s.deck.draw())", "s.shuffle(s.hands[1])"], 1, 1),
        ([PICK_UP, "s.discards.append(s.hands[1].pop(0))"], 1, 1),
        ([PICK_UP, "s.discards.append(s.hands[1].pop())"], 0, 0),
        ([PICK_UP, "s.aside.append(s.hands[1].pop(0))"], 0, 0),
        ([PICK_UP, "s.deck = s.shuffled([*s.deck, s.hands[1].pop(0)])"], 0, 0),
        (["s.lot = s.deck.draw()", "s.hands[1].append(s.lot); s.lot = None"], 1, 1),
        (["s.supply = {'Gold': 3}", "s.supply['Gold'] -= 1; s.hands[1].append('Gold')"], 1, 1),
        (["s.hands[1].append(s.hands[0].pop())"], 1, 0),
        (["s.hands[1].append(s.hands[0][0]); s.hands[0].remove(s.hands[0][0])"], 1, 0),
        (["s.hands[0], s.hands[1] = s.hands[1], s.hands[0]", "s.hands[1].append(s.deck.draw())"], 2, 0),
        (["s.hands[0], s.hands[1] = list(s.hands[1]), list(s.hands[0])"], 2, 0),
        (["s.hands[2].show(to=0)", "s.hands[1].extend(s.hands[2].draw(2))"], 2, 2),
        (["s.deck.show(to=0)", "s.hands[1].append(s.deck.draw())"], 1, 0),
        (["s.deck.show(to=0)", "s.shuffle(s.deck); s.hands[1].append(s.deck.draw())"], 0, 0),
        (["s.deck.append(s.market.pop())", "s.hands[1] += s.deck.draw(2)"], 1, 1),
        (["s.deck.insert(s.roll(21), s.market.pop())", "s.hands[1] += s.deck.draw(9)"], 0, 0),
        (["s.shuffle(s.market); s.deck += s.market; s.market = []", "s.hands[1] += s.deck.draw(1)"], 0, 0),
        (["s.shuffle(s.market); s.hands[1].append(s.market.pop()); s.hands[2] += s.market; s.market = []"], 0, 0),
        (["s.hands[1].append(s.roll(30))"], 0, 0),
    ],
)
def test_a_seat_knows_what_it_has_seen_until_it_can_no_longer_know(steps, by_seat_0, by_seat_2):
    for seed in range(4):
        state = after(*steps, seed=seed)
        view = [state.view(seat).hands[1] for seat in (0, 2)]
        assert [len(hand) - hand.count(None) for hand in view] == [by_seat_0, by_seat_2]
        if "Gold" not in steps[0]:
            assert len(known(state, 0, 1)) == by_seat_0


def test_a_look_does_not_show_that_an_equal_card_was_drawn():
    def setup(state):
        state.deck, state.discards = state.shuffled("ab" * 5), []
        state.hands = state.deal(state.deck, 1)

    for redraw in ("s.hands[1] = s.deck.draw(1)", "new = s.deck.draw(); s.hands[1].clear(); s.hands[1].append(new)"):
        assert {table(setup, run(LOOK), run(redraw), seed=seed).view(0).hands[1][0] for seed in range(12)} == {None}


def test_the_rest_of_a_known_hand_is_drawn_evenly():
    state = after(PICK_UP)
    (card,), hands = known(state, 0, 1), [state.view(0).sample(seed).view(1).hands[1] for seed in range(500)]
    other = state.view(1).hands[1][0]
    assert all(card in hand for hand in hands)
    assert near_rate(sum(other in hand for hand in hands) / 500, 2 / 25, 500)  # 2 of the 25 cards that it has not seen


def test_a_look_at_a_row_or_a_secret_ends_with_its_value():
    def setup(state):
        state.deck = state.shuffled(range(9))
        state.cards, state.die = state.row(state.deck, 3), state.secret(range(6), seen_by=1)

    look = run("s.cards.show(0, to=0); s.cards.show(1, to=0, always=True); s.die.show(to=0)")
    change = run("s.cards[0] = s.deck.draw(); s.cards[1] = s.deck.draw(); s.die.value = s.roll() - 1")
    before, later = table(setup, look), table(setup, look, change)
    assert [[card is None for card in each.view(0).cards] for each in (before, later)] == [[0, 0, 1], [1, 0, 1]]
    assert [each.view(0).die.value is None for each in (before, later)] == [False, True]
    assert later.view(1).die.value is not None


class Muddle(Game):
    """Moves cards, with copies among them, in every way at random."""

    MOVES = (
        "hand += s.deck.draw(2)",
        "hand and s.market.append(hand.pop(s.roll(len(hand)) - 1))",
        "s.market and hand.append(s.market.pop(0))",
        "hand and s.deck.append(hand.pop())",
        "hand and s.deck.insert(0, hand.pop(0))",
        "hand and other.append(hand.pop())",
        "other.show(to=seat)",
        "s.deck.show(to=seat)",
        "hand.show()",
        "s.shuffle(hand)",
        "s.shuffle(s.deck)",
        "hand.sort()",
        "s.hands[seat] = sorted(hand + s.deck.draw(1))",
        "s.hands = s.hands[1:] + s.hands[:1]",
        "s.deck = s.market + s.deck; s.market = []; s.shuffle(s.deck)",
        "s.cards.show(0, to=seat)",
        "hand and hand.append(s.cards[0]) is s.cards.__setitem__(0, hand.pop(0))",
    )

    def setup(self, state):
        state.deck, state.market = state.shuffled(list(range(8)) * 3), []
        state.hands, state.cards = state.deal(state.deck, 3), state.row(state.deck, 2)

    def actions(self, state, seat):
        return [("move", number) for number in range(len(self.MOVES))]

    def apply(self, state, seat, action):
        run(self.MOVES[action[1]], seat=seat, hand=state.hands[seat], other=state.hands[seat - 1])(state)
        state.next_turn()
        if state.round > 8:
            state.finish()


@pytest.mark.compiled
def test_memory_meets_the_contract_whatever_is_done_with_the_cards():
    results = simcli.check(Muddle, games=40, players="random")
    assert results.passed, results


class Forgetful(Game):
    shown = False

    def setup(self, state):
        state.deck = state.shuffled(range(9))

    def actions(self, state, seat):
        return ["go"]

    def apply(self, state, seat, action):
        if self.shown:
            state.deck.show(always=True)
        else:
            state.deck = None if state.round == 1 else [1, 2, 3]
        state.next_turn()
        if state.round > 3:
            state.finish()


class Shown(Forgetful):
    shown = True


def test_check_reports_a_pile_that_is_later_open_to_all():
    results = simcli.check(Forgetful, games=2)
    assert not results.passed and "state.deck started covered" in str(results)
    results = simcli.check(Shown, games=2)
    assert results.passed and results["sight"]["covered at the start, and later open to all"] == ["deck"]
