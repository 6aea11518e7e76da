"""Positions and games for the tests of Citadels."""

import re
from collections import Counter

import simcli
from helpers import offered

DECK = ["manor", "castle", "palace", "market", "docks", "harbor"]


def game(seats=4, **rules):
    """`city__size` stands for the key `city.size`."""
    return simcli.load_game("citadels", seats, {key.replace("__", "."): value for key, value in rules.items()})


def position(characters, rules=None, **parts):
    """Four seats at the first call. `characters` is one word a seat, `-` for none; other parts map seats from 1."""
    held = [[] if word == "-" else word.split("+") for word in characters.split()]
    held += [[]] * (parts.pop("seats", 4) - len(held))
    data = {"round": 1, "crown": 1, "deck": DECK, "characters": held, "face_up": [], "face_down": []}
    for key, default in (("gold", 0), ("hands", []), ("cities", [])):
        given = parts.pop(key, {})
        data[key] = [given.get(seat, default) for seat in range(1, len(held) + 1)]
    return simcli.load_game("citadels", len(held), rules).from_snapshot(data | parts)


def offers(state, verb):
    return [name for name in offered(state) if name.startswith(verb)]


def all_cards(snapshot):
    turn = snapshot.get("turn", {})
    loose = turn.get("drawn", []) + ([turn["ruin"]] if "ruin" in turn else [])
    return Counter(card for pile in (*snapshot["hands"], *snapshot["cities"], snapshot["deck"], loose) for card in pile)


def assert_a_possible_history(snapshot):
    """Takes back every move, and finds each card where the move put it."""
    piles = {f"hand {seat}": list(hand) for seat, hand in enumerate(snapshot["hands"], 1)}
    deck = list(snapshot["deck"])
    piles["table"] = list(snapshot.get("turn", {}).get("drawn", []))
    for move in reversed(snapshot["moves"]):
        card, origin, target = re.match(r"(.+) from (.+) to (.+),", move).groups()
        if target == "bottom":
            assert deck.pop() == card, move
        elif target != "city":
            assert card in piles[target], move
            piles[target].remove(card)
        if origin in ("top", "bottom"):
            deck.insert(0 if origin == "top" else len(deck), card)
        elif origin != "city":
            piles[origin].append(card)
