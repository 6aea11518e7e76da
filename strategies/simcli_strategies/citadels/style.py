# compiled by mypyc
"""What a Citadels player weighs. Worths are in points. The defaults were tuned by play at four and five seats."""

from __future__ import annotations

from typing import final


@final
class Style:
    # What sets the built-in players apart.
    models_rivals: bool = False  # whether it guesses who holds what, fears being named, and turns on the leader
    haste: float = 1.1  # a step towards a complete city
    aggression: float = 1.0  # multiplies the harm that it does
    attack_bonus: float = 0.0  # added for the Assassin, the Thief and the Warlord
    whim: float = 1.0  # the most that chance adds to a character in the draft

    # Building.
    gold: float = 0.6
    colour: float = 0.3  # the share of the colour bonus that a new colour earns before the last
    income_share: float = 0.25  # the share of rounds in which a district pays income
    power: float = 1.5  # multiplies the special districts' powers
    exposure: float = 0.9  # lost on a district that the Warlord destroys for nothing
    wait_discount: float = 1.0  # how fast a card loses worth for each gold that it lacks
    draw_threshold: float = -2.0  # it draws cards once its hand costs at most this much more than it has

    # Drafting.
    card: float = 3.3  # the first card in an empty hand; further ones are worth less
    crown: float = 1.2
    protection: float = 0.3  # the Bishop's protection, for each district
    murder: float = 0.5
    theft: float = 1.1  # for each gold that the average rival has
    destruction: float = 0.9
    extra_build: float = 0.45  # the share of the Architect's further builds that is a gain
    fear_of_murder: float = 0.1
    fear_of_theft: float = 0.85
    denial: float = 0.1  # the share of the leader's gain that it counts for taking a character first
    threat_slope: float = 0.13  # how much more a rival matters for each point that it is ahead
