"""Where a game has very many options, those that do the same kind of thing count as one, such as all attacks."""

from __future__ import annotations

import collections
from collections.abc import Collection, Mapping, Sequence

from simcli.engine.handicap import covers

MANY = 60  # a game with more options has them grouped
MANY_OF_A_VERB = 20
MOST_CARDS = 40  # that keep an option of their own

Groups = dict[str, list[str]]  # by the first words that its options share, which is also the ban on them all
Counts = dict[str, list[int]]  # as `OptionCounter.totals`


def grouped(
    options: Sequence[str], cards: Collection[str], kept: Collection[str] = (), most_cards: int = MOST_CARDS
) -> Groups:
    """An option that is left alone, as those in `kept` are, is a group of one.

    The verb that comes before the most cards keeps a group for each: `play Bolt` takes in `play Bolt on Golem`.
    """
    by_verb = collections.defaultdict(list)
    for option in options if len(options) > MANY else ():
        by_verb[option.partition(" ")[0]].append(option)
    large = {verb: own for verb, own in by_verb.items() if len(own) > MANY_OF_A_VERB and not {*own} & {*kept}}
    longest_first = sorted(cards, key=len, reverse=True)
    heads = {verb: {option: _with_card(option, longest_first) for option in own} for verb, own in large.items()}
    counts = {verb: len({*own.values()}) for verb, own in heads.items() if "" not in own.values()}
    main = max((verb for verb in counts if counts[verb] <= most_cards), key=counts.__getitem__, default="")
    groups: Groups = {}
    for option in options:
        verb = option.partition(" ")[0]
        groups.setdefault(heads[verb][option] if verb == main else verb if verb in large else option, []).append(option)
    return groups


def _with_card(option: str, cards: Sequence[str]) -> str:
    verb, _, rest = option.partition(" ")
    return next((f"{verb} {card}" for card in cards if f"{rest} ".startswith(f"{card} ")), "")


def counted(counts: Mapping[str, Sequence[int]], groups: Groups) -> Counts:
    """For all players together. A group was on offer at least as often as any one of its options."""
    found = {option: [sum(own[::2]), sum(own[1::2])] for option, own in counts.items()}
    for name in (name for name, members in groups.items() if members != [name]):
        own = [found[option] for option in counts if covers(name, option)]
        taken = sum(each[1] for each in own)
        found[name] = [max([taken, *(each[0] for each in own)]), taken]
    return found
