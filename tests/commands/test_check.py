"""Every built-in game meets the contract, and the contract can be broken."""

import json

import pytest

import simcli
from helpers import cli, flat, write
from simcli import Strategy
from simcli.compiled import is_compiled
from simcli.engine.rng import Rng
from simcli.games.wildcard import WildCard
from simcli.loading import registry

PRESETS = [(name, preset) for name, game in registry.games().items() for preset in game.about.presets]


def broken(results):
    return {each["check"] for each in results["checks"] if each["breach"]}


@pytest.mark.parametrize(("game", "preset"), PRESETS)
def test_every_game_meets_the_contract_under_random_rules(game, preset):
    results = simcli.check(game, rules=preset, random_rules=True, games=20 if is_compiled() else 1)
    assert results.passed, results


def test_the_command_passes_and_fails():
    assert json.loads(cli("check", "wildcard", "-n", 2, "--json").stdout)["passed"]
    write(
        "house.py",
        """
        from simcli.games.wildcard import WildCard

        class House(WildCard):
            def battle(self, attacker, defender):
                return 1 / 0
        """,
    )
    printed = flat(cli("check", "house.py", status=1).stdout)
    for phrase in (
        "FAILED",
        "not tried",
        "house.py, line 5: return 1 / 0",
        "new_state(",
        "simcli check house.py:House",
    ):
        assert phrase in printed


def test_chance_from_outside_the_state_is_caught():
    outside = Rng(0)

    class Lucky(WildCard):
        def deal(self, rng):
            return super().deal(Rng(outside.seed()))

    assert "seeds_repeat" in broken(simcli.check(Lucky, games=2))


def test_state_kept_on_the_game_is_caught():
    class Weary(WildCard):
        harvests = 0

        def deal(self, rng):
            self.harvests = 0
            return super().deal(rng)

        def produce(self, civ):
            self.harvests += 1
            civ["gold"] += self.harvests

    assert broken(simcli.check(Weary, games=2)) >= {"clones_are_independent", "snapshots_continue"}


class Vague(WildCard):
    def action_name(self, action):
        return super().action_name(action).split()[0]


def test_two_actions_of_one_name_are_caught():
    assert broken(simcli.check(Vague, games=2)) == {"names_are_unique"}


def test_a_strategy_that_reads_the_dice_is_caught():
    class Peeker(Strategy):
        def choose(self, view, legal):
            return legal[int(view._state.rng.getstate(), 16) % len(legal)]

    assert broken(simcli.check("wildcard", players=Peeker, games=3)) == {"nothing_leaks"}
