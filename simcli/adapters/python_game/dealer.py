"""Deals the roles and the decks of a game in plain Python."""

from __future__ import annotations

import collections
import contextlib
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from simcli.authoring.cards import Sheet
from simcli.authoring.deck_lists import DeckLists
from simcli.engine.about import MORE_DECKS, ONLY_ROLES, RANDOM_DECKS
from simcli.engine.rng import Rng
from simcli.engine.rule import Rule
from simcli.errors import InputError
from simcli.inputs import deck_files, names

RANDOM_DECK = "a random deck"
Counts = tuple[int, ...]  # of a deck, by kind of card
_CHANGED = 0.5  # of the random decks: so many are one of the game's own, with some cards changed


def declared(user_class: Any) -> DeckLists | None:
    found = getattr(user_class, "deck_lists", None)
    return found if isinstance(found, DeckLists) else None


def role_names(user_class: Any) -> list[str]:
    lists = declared(user_class)
    return list(user_class.roles if lists is None else lists.names)


def rules_for(user_class: Any, sheet: Sheet | None) -> list[Rule]:
    """The rules through which `--roles` and the deck lists reach every game that is played."""
    rules = [Rule(ONLY_ROLES, (), "the only roles that play; --roles sets it", rare=True)] * bool(
        role_names(user_class)
    )
    if (lists := declared(user_class)) is None:
        return rules
    if sheet is None:
        raise InputError(f'{user_class.__name__} has deck_lists, so it needs its cards, as in: sheet = "cards.csv"')
    for column in (*(name for name in lists.names if name not in lists.files), lists.copies):
        if isinstance(column, str):
            _column(sheet, column)
    for name, (file, text) in lists.files.items():
        lines = deck_files.written(deck_files.read(text, (kind.label for kind in sheet.kinds), file)).splitlines()
        rules.append(Rule(f"deck.{name}", tuple(lines), f"the cards of {file}"))
    return [
        *rules,
        Rule(MORE_DECKS, (), "further decks, each as its name and its list; --roles sets it", rare=True),
        Rule(RANDOM_DECKS, False, "half of the seats get a random legal deck, as in training", rare=True),
    ]


def _column(sheet: Sheet, name: str) -> str:
    by_label = {column.label: column.key for column in sheet.columns} | {each.key: each.key for each in sheet.columns}
    hint = 'A deck is a column of counts, or a file such as "ember.txt".'
    return by_label[names.pick(name, by_label, f"column of {sheet.path.name} in deck_lists:", hint)]


def decks_of(user_class: Any, sheet: Sheet, rules: Mapping[str, Any]) -> dict[str, Counts]:
    """By name. A game that declares none still has decks if each of its roles is a column of counts."""
    lists, cards, labels = declared(user_class), sheet.cards(rules), [kind.label for kind in sheet.kinds]
    texts = {name: "\n".join(rules[f"deck.{name}"]) for name in (lists.files if lists else ())}
    texts |= dict(each.partition("\n")[::2] for each in rules.get(MORE_DECKS, ()))
    found = {}
    for name in dict.fromkeys([*role_names(user_class), *texts]):
        if name in texts:
            listed = deck_files.read(texts[name], labels, f"The deck {name}")
            found[name] = tuple(listed.get(label, 0) for label in labels)
            continue
        key = _column(sheet, name)
        found[name] = tuple(vars(card)[key] for card in cards)
        if not all(type(count) is int and 0 <= count <= deck_files.MOST_COPIES for count in found[name]):
            raise InputError(f"The column {name} of {sheet.path.name} is a deck, so it must hold counts of cards.")
    return found


def summary(user_class: Any, sheet: Sheet, rules: Mapping[str, Any]) -> str:
    """For the opening lines of a command."""
    if role_names(user_class) and (declared(user_class) or sheet.count is None):
        with contextlib.suppress(*[InputError] * (not declared(user_class))):
            by_size = collections.defaultdict(list)
            for name, counts in decks_of(user_class, sheet, rules).items():
                by_size[sum(counts)].append(name)
            sizes = [f"of {names.counted(size, 'card')}: {names.listing(own)}" for size, own in by_size.items()]
            return f"{sheet.path.name} has {names.counted(len(sheet.kinds), 'kind')} of card. Decks {'; '.join(sizes)}"
    return sheet.summary(rules)


class Dealer:
    def __init__(self, user_game: Any, sheet: Sheet | None) -> None:
        rules, self.lists = user_game.rules, declared(type(user_game))
        self.decks = decks_of(type(user_game), sheet, rules) if self.lists and sheet else {}
        self._is_random = bool(self.lists and rules[RANDOM_DECKS])
        self.roles = [*(self.decks or type(user_game).roles), *[RANDOM_DECK] * self._is_random]
        self.only = [names.pick(each, self.roles, "role") for each in rules.get(ONLY_ROLES, ())]
        self.cards: list[Any] = list(user_game._cards.values())
        self.forced: Sequence[Counts] = ()  # by seat, for a search
        self.has_dealt_decks = False
        copies, size = (self.lists.copies, self.lists.size) if self.lists else (None, 0)
        key = _column(sheet, copies) if isinstance(copies, str) and sheet else ""
        self.limits = [min(int(vars(card)[key] if key else copies or size), size) for card in self.cards]

    def allowed(self, roles: Sequence[str], seats: int) -> list[str]:
        """Those of these roles that `--roles` lets play. One that is named twice is dealt twice."""
        if not self.only:
            return list(roles)
        kept = [
            *(
                collections.Counter(role for role in roles if role in self.only) | collections.Counter(self.only)
            ).elements()
        ]
        return kept if len(kept) >= seats else list(itertools.islice(itertools.cycle(kept), seats))

    def deal(self, rng: Rng, seats: int) -> list[tuple[str, list[Any]]]:
        """For each seat, the name of a deck and its cards. Seats get different decks if there are enough."""
        if self.lists is None:
            raise ValueError(
                'the game declares no decks. Add a line such as: deck_lists = DeckLists(["Ember"], size=20)'
            )
        self.has_dealt_decks = True
        if self.forced:
            return [(self.roles[0], self.cards_of(counts)) for counts in self.forced]
        pool = self.only or list(self.decks)
        rng.shuffle(dealt := [*pool * (seats // len(pool)), *rng.sample(pool, seats % len(pool))])
        return [
            (RANDOM_DECK, self.cards_of(self._random(rng, self.decks[name])))
            if self._is_random and rng.below(2)
            else (name, self.cards_of(self.decks[name]))
            for name in dealt
        ]

    def cards_of(self, counts: Counts) -> list[Any]:
        return [card for card, count in zip(self.cards, counts, strict=True) if count for _ in range(count)]

    def why_illegal(self, counts: Counts) -> str:
        """Empty for a legal deck."""
        assert self.lists is not None
        if sum(counts) != self.lists.size:
            return f"it has {names.counted(sum(counts), 'card')}, not {self.lists.size}"
        for card, count, limit in zip(self.cards, counts, self.limits, strict=True):
            if count > limit:
                return f"it has {count} of {card}, and the limit is {limit}"
        return "" if self.lists.legal is None or self.lists.legal(self.cards_of(counts)) else "legal= refuses it"

    def _random(self, rng: Rng, own: Counts) -> Counts:
        """Players build with several copies of a card, so those of one card lie close together in the order."""
        pull = 1.5 * (rng.random() < _CHANGED)
        merits = [rng.random() * (1.0 if count else 1.0 + pull * 2) + pull * bool(count) for count in own]
        slots = [(-merit - rng.random() / 4, at) for at, merit in enumerate(merits) for _ in range(self.limits[at])]
        return self.best_legal([at for _, at in sorted(slots)]) or own

    def best_legal(self, wanted: Sequence[int]) -> Counts | None:
        """A legal deck from the front of this list, which has a card's place once for each copy. None if none is found.

        If the first cards are not legal together, it takes each card that keeps the unfinished deck legal. That serves
        for colours and budgets. For any other rule, it swaps cards one by one into a legal deck of the game's.
        """
        assert self.lists is not None
        size, legal, cards = self.lists.size, self.lists.legal, self.cards
        deck = list(wanted[:size])
        if legal is not None and not legal([cards[at] for at in deck]):
            deck, held = [], list[Any]()
            with contextlib.suppress(Exception):  # the rule need not expect an unfinished deck
                for at in wanted:
                    if len(deck) < size and legal([*held, cards[at]]):
                        deck, held = [*deck, at], [*held, cards[at]]
            deck = deck if len(deck) == size else self._by_swaps(wanted, legal)
        return tuple(map(collections.Counter(deck).__getitem__, range(len(cards)))) if len(deck) == size else None

    def _by_swaps(self, wanted: Sequence[int], legal: Any) -> list[int]:
        ranks, seen = {}, collections.Counter[int]()  # by a card's place and the number of its copy
        for rank, at in enumerate(wanted):
            ranks[at, seen[at]] = rank
            seen[at] += 1
        starts = [
            sorted(ranks[at, copy] for at, count in enumerate(counts) for copy in range(count))
            for counts in self.decks.values()
            if not self.why_illegal(counts)
        ]
        deck = min(starts, key=sum, default=[])
        for rank in range(len(wanted)):
            for dropped in [each for each in reversed(deck) if each > rank and rank not in deck]:
                if legal([self.cards[wanted[rank if each == dropped else each]] for each in deck]):
                    deck = sorted(rank if each == dropped else each for each in deck)
                    break
        return [wanted[rank] for rank in deck]
