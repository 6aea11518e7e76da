"""Adds the best deck against the field until none gains (the double oracle method: McMahan and others, 2003)."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from simcli.adapters.python_game.dealer import Counts, Dealer
from simcli.engine.about import MORE_DECKS, ONLY_ROLES
from simcli.engine.rng import derive
from simcli.errors import InputError
from simcli.experiments.context import Experiments
from simcli.experiments.contrasts import observe
from simcli.experiments.decks.building import GENERATIONS, Builder, Results
from simcli.experiments.decks.games import NO_LEGAL_DECK, Belief, DeckTask
from simcli.experiments.decks.result import Deck, Metagame
from simcli.plans import roles
from simcli.plans.options import MAX_SEED
from simcli.plans.plan import Plan
from simcli.stats.equilibrium import Equilibrium, solved
from simcli.stats.estimate import UNKNOWN, Estimate
from simcli.stats.matchups import EVEN, Table, mean_of
from simcli.storage.rows import Array

USUAL, FEWEST = 400, 40  # games for each matchup of the result. The rest is in proportion:
PER_CARD, PER_SEARCH = 0.3, 5  # games of one search, for each card of the pool, and at least
TEST, ROW = 2, 0.5  # those of a new deck against the field, and against each other deck
MOST_PAIRS = 40  # with more matchups than this, each gets fewer games
MOST_SEARCHES, MOST_KEPT = 12, 6
MISSES = 2  # searches in a row that must find nothing
GAIN = 0.03  # over its fair share, for a new deck to count
ALIKE = 2 / 3  # of their cards, for two decks to be of one family
KEY_CARDS = 3
SEARCHES = "deck_searches"  # in `run.json`: each finished search, so that a resumed command need not repeat it


def why_no_decks(game: Any) -> str:
    dealer = getattr(getattr(game, "rule_caller", None), "dealer", None)
    if dealer is None or dealer.lists is None:
        example = 'deck_lists = DeckLists(["Ember", "Stone"], size=20, copies=3)'
        return (
            f"{game.about.title} declares no decks. Add a line such as {example}, and call state.deal_decks() in setup."
        )
    if not dealer.has_dealt_decks:
        return f"The set-up of {game.about.title} must get each seat's cards from state.deal_decks()."
    return "Decks can be compared only in a game between rivals." if game.kind().one_side or game.teams else ""


def search_games(plan: Plan, pool: int) -> int:
    return math.ceil(plan.games * max(PER_SEARCH, PER_CARD * pool) / GENERATIONS / plan.seats) * plan.seats


def search(experiments: Experiments, plan: Plan, known: Iterable[Mapping[str, int]] = ()) -> Metagame:
    """`plan` has the players, and the games for each matchup. `known` are decks that were good under other rules."""
    return _Search(experiments, plan).run(known)


class _Search:
    def __init__(self, experiments: Experiments, plan: Plan) -> None:
        self._experiments, self._plan = experiments, plan
        self._supplied = replace(experiments.row_source.with_players(plan), measured=False)
        game: Any = experiments.game
        self._dealer: Dealer = game.rule_caller.dealer
        self._labels = list(game.sheet_cards)
        self._own = {name: self._dealer.decks[name] for name in self._dealer.only or self._dealer.decks}
        self._decks: list[Counts] = []
        self._edges: Array = np.zeros((0, 0))
        self._worths: dict[Counts, Array] = {}  # by the deck that a search built: what it found each card to add
        self._tried: dict[str, Any] = dict(self._folder.header.get(SEARCHES, {})) if self._folder else {}

    @property
    def _folder(self) -> Any:
        return self._experiments.row_source.folder

    def run(self, known: Iterable[Mapping[str, int]]) -> Metagame:
        if sum(self._dealer.limits) < (self._dealer.lists.size if self._dealer.lists else 0):
            raise InputError(NO_LEGAL_DECK)
        earlier = [tuple(cards.get(label, 0) for label in self._labels) for cards in known]
        for deck in dict.fromkeys(
            [*self._own.values(), *(each for each in earlier if not self._dealer.why_illegal(each))]
        ):
            self._add(deck)
        misses, hunch = list[Estimate](), None
        for number in range(MOST_SEARCHES):
            self._experiments.row_source.runner.progress.expect_repeats(number, MISSES - len(misses) + 3)
            # The first field is the designer's decks alike. After a miss, the search starts afresh.
            shares = solved(self._edges) if number or earlier else np.ones(len(self._decks)) / len(self._decks)
            field = [(deck, share) for deck, share in zip(self._decks, shares.tolist(), strict=True) if share]
            deck, worths = self._built(number, field, None if misses else hunch)
            self._worths.setdefault(deck, worths)
            rate, hunch = self._rate(deck, field, TEST, (1, number)), worths / 2
            fair = 1 / self._plan.seats
            if deck not in self._decks and rate.value >= fair + GAIN and rate.bounds(0.9)[0] > fair:
                self._add(deck)
                misses = []
            elif (number or earlier) and len(misses := [*misses, rate]) == MISSES:
                break
        self._experiments.row_source.runner.progress.expect_repeats(0, 0)
        return self._measured(len(misses) == MISSES, max(misses, key=lambda each: each.value, default=UNKNOWN))

    def _play(self, games: int, stream: Sequence[int], **fields: Any) -> Results:
        seed = self._plan.seed
        for part in stream:
            seed = derive(seed, (1 << 40) + part) % MAX_SEED
        plan = replace(self._supplied, games=games)
        tasks = self._experiments.row_source.runner.results(DeckTask, plan, seed=seed, **fields)
        return list(itertools.chain.from_iterable(tasks))

    def _once(self, stream: Sequence[int], work: Any) -> Any:
        key = " ".join([self._experiments.prefix, *map(str, (self._plan.games, *stream))])
        if key not in self._tried:
            self._tried[key] = work()
            if self._folder is not None and not self._experiments.prefix:
                self._folder.save(**{SEARCHES: self._tried})
        return self._tried[key]

    def _built(self, number: int, field: list[tuple[Counts, float]], hunch: Array | None) -> tuple[Counts, Array]:
        def play(belief: Belief, generation: int) -> Results:
            games = search_games(self._plan, len(self._labels))
            return self._play(games, (0, number, generation), deck=belief, field=field)

        def build() -> list[Any]:
            builder = Builder(self._dealer.limits, hunch)
            return [builder.search(play).deck(self._dealer), builder.worths.round(6).tolist()]

        deck, worths = self._once((0, number), build)
        return tuple(deck), np.array(worths)

    def _rate(self, deck: Counts, field: Any, size: float, stream: Sequence[int], is_pair: bool = False) -> Estimate:
        games = math.ceil(size * self._plan.games / self._plan.seats) * self._plan.seats
        fields = {"deck": deck, "field": field, "is_pair": is_pair}
        won = self._once(stream, lambda: math.fsum(won for _, won in self._play(games, stream, **fields)))
        return Estimate.of_count(won, games)

    def _add(self, deck: Counts) -> None:
        new = len(self._decks)
        row = [
            self._rate(deck, [(other, 1.0)], ROW, (2, new, at), True).value - EVEN
            for at, other in enumerate(self._decks)
        ]
        self._edges = np.pad(self._edges, (0, 1))
        self._edges[new, :new], self._edges[:new, new] = row, np.negative(row)
        self._decks.append(deck)

    def _kept(self) -> list[Counts]:
        """The decks that may well have a share, and the best against the designer's own."""
        found = [at for at, deck in enumerate(self._decks) if deck not in self._own.values()]
        shares, own = solved(self._edges), [self._decks.index(deck) for deck in self._own.values()]
        merits = shares + self._edges @ shares
        close = sorted((at for at in found if merits[at] > -2 * GAIN), key=lambda at: -merits[at])
        best = sorted(found, key=lambda at: -self._edges[at, own].mean())[:1]
        kept = close[: max(MOST_KEPT, int(np.count_nonzero(shares)))]
        return [self._decks[at] for at in dict.fromkeys([*kept, *best])]

    def _key_cards(self, deck: Counts) -> list[int]:
        worths = self._worths.get(deck, next(iter(self._worths.values())))
        return sorted(np.flatnonzero(deck).tolist(), key=lambda at: -deck[at] * (worths[at] + 0.05))

    def _named(self, found: list[Counts]) -> dict[str, Counts]:
        """By its best card, and the best of those that tell it from the decks that are named already."""
        named = dict(self._own)
        for deck in found:
            first, *others = self._key_cards(deck)
            others.sort(
                key=lambda at: any(each[at] >= deck[at] and each[first] for each in named.values() if each in found)
            )
            stem = " + ".join(self._labels[at].replace(",", "") for at in [first, *others[:1]])
            titles = itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))
            named[next(title for title in titles if title not in named and title not in self._dealer.decks)] = deck
        return named

    def _cards(self, deck: Counts) -> dict[str, int]:
        return {label: count for label, count in zip(self._labels, deck, strict=True) if count}

    def _table(self, decks: dict[str, Counts]) -> Table:
        if len(decks) == 1:
            return {name: {} for name in decks}
        found = {name: self._cards(deck) for name, deck in decks.items() if name not in self._own}
        rules = {**self._plan.rules, ONLY_ROLES: tuple(decks)}
        rules[MORE_DECKS] = (*rules[MORE_DECKS], *roles.as_rule(found))
        games = self._plan.games * min(MOST_PAIRS, math.comb(len(decks), 2))
        plan = replace(self._plan, rules=rules, games=games, measured=True)
        table = observe(self._experiments, "matchups", plan, "").tally.matchups.table()
        return {name: table.get(name, {}) for name in decks}

    def _measured(self, is_settled: bool, last_gain: Estimate) -> Metagame:
        decks = self._named(self._kept())
        table = self._table(decks)
        best = Equilibrium.of(table)
        order = sorted(decks, key=lambda name: (-best.share_of([name])[0], -best.against_mix[name].value))
        families: dict[str, str] = {}
        for name in order:
            alike = (each for each in families.values() if _overlap(decks[name], decks[each]) >= ALIKE)
            families[name] = next(alike, name)
        listed = [
            Deck(
                name,
                self._cards(decks[name]),
                name not in self._own,
                [self._labels[at] for at in self._key_cards(decks[name])[:KEY_CARDS]],
                families[name],
                best.share_of([name]),
                best.share_of([each for each in order if families[each] == families[name]]),
                mean_of([rate for rival, rate in table[name].items() if rival in self._own]),
                best.against_mix[name],
                self._dealer.why_illegal(decks[name]),
            )
            for name in order
        ]
        worths = np.mean(list(self._worths.values()), axis=0)
        cards = [self._labels[at] for at in np.argsort(-worths, kind="stable") if self._dealer.limits[at]]
        tried = len(self._decks) - len(set(self._own.values()))
        return Metagame(listed, {name: table[name] for name in order}, cards, tried, is_settled, last_gain)


def _overlap(one: Counts, other: Counts) -> float:
    return sum(map(min, one, other)) / max(sum(one), sum(other), 1)
