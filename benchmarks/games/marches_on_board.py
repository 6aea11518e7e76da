"""The player of marches_bot.py, for Marches on a Board: head for the site with the most points for each step."""

from typing import Any

from simcli.authoring.strategy import Strategy


class Nearest(Strategy):
    def choose(self, view: Any, legal: list[int]) -> str:
        game, flags, held = view.game.user_object(), view.flags, view.armies
        wanted = {
            site: points * (2 if site in flags else 1)
            for site, points in view.sites.items()
            if flags.owner(site) != view.seat
        }

        def value(name: str) -> float:
            if name == "rest":
                return 0
            before, after = (game.board.distances(place, game.camps) for place in name.split()[1:])
            pulls = [points / (after[at] + 1 + (at in held)) for at, points in wanted.items() if after[at] < before[at]]
            return float(max(pulls, default=-1) + 0.01 * self.rng.random())

        best: str = max(view.action_names(legal), key=value)
        return best
