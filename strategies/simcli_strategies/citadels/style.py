# compiled by mypyc
"""The weights of a Citadels player, in points unless stated. They were tuned by play at four and five seats."""

from __future__ import annotations

from typing import final


@final
class Style:
    # What sets the built-in players apart.
    models_rivals: bool = False  # it guesses who holds what, fears being named, and attacks the leader
    haste: float = 1.1  # the value of each district as a step towards a complete city
    aggression: float = 1.0  # multiplies the harm that it does
    attack_bonus: float = 0.0  # added for the Assassin, the Thief and the Warlord
    whim: float = 1.0  # the most that chance adds to a character in the draft

    # Building.
    gold: float = 0.6  # the value of one gold
    colour: float = 0.3  # the share of the bonus for all colours that a new colour earns, if others are missing
    income_share: float = 0.25  # the share of rounds in which a district pays income
    power: float = 1.5  # multiplies the special districts' powers
    exposure: float = 0.9  # taken off a district that the Warlord can destroy for free
    wait_discount: float = 1.0  # a card's value is divided by `1 + wait_discount * gold still needed`
    draw_threshold: float = -2.0  # it draws once `cost of its wanted cards - its gold` is at most this

    # Drafting.
    card: float = 3.3  # the first card in an empty hand; further ones are worth less
    crown: float = 1.2  # the King's crown
    protection: float = 0.3  # the Bishop's protection, for each district
    murder: float = 0.5  # the Assassin's ability
    theft: float = 1.1  # the Thief's ability, for each gold that the average rival has
    destruction: float = 0.9  # the Warlord's ability
    extra_build: float = 0.45  # the share of the Architect's further builds that is a gain
    fear_of_murder: float = 0.1  # the share of a turn's value that it expects to lose to the Assassin
    fear_of_theft: float = 0.85  # the share of its gold that it expects to lose to the Thief
    denial: float = 0.1  # the share of a character's value to the leader that it gains by taking it first
    threat_slope: float = 0.13  # how much more a rival matters for each point that it is ahead
