# compiled by mypyc
"""Plays by a network, and in training records each decision."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.features import COSTLY, Features, combine
from simcli.engine.policy import Policy
from simcli.engine.view import View
from simcli.learning.network import HIDDEN, UNKNOWN, Inputs, Network

MANY_ACTIONS: Final = 32  # with more legal actions than this, the network looks only at a shortlist
SHORTLIST: Final = 16
# The columns of `Experience.decisions`.
DECISION_COLUMNS: Final = ("game", "seat", "actions", "chosen", "chance", "value", "screened")


@final
class Experience:
    """The decisions of some games. Each has a span of `inputs` for its position, and then one for each action."""

    def __init__(self) -> None:
        self.game: i64 = -1
        self.inputs: Final = Inputs()
        self.ends: Final = IntBuffer()  # of the spans
        self.decisions: Final = FloatBuffer()
        self.unknown: Final = IntBuffer()  # each feature that came up, and that the network has no row for


@final
class NetworkPolicy(Policy):
    """Draws an action with a chance in proportion to exp(logit / temperature).

    It ignores actions whose chance is less than `cutoff` times the best one's. Training keeps those to explore.
    """

    def __init__(self, network: Network, temperature: float = 1.0, cutoff: float = 0.0) -> None:
        super().__init__()
        self.network = network
        self.temperature = temperature
        self.cutoff = cutoff
        self.experience: Experience | None = None
        self.value = 0.0  # of the latest position
        self.candidates: Final = IntBuffer()  # the actions that it weighed there
        self.chances: Final = FloatBuffer()  # and the chance of each
        self._features: Final = Features()
        self._inputs: Final = Inputs()
        self._active: Final = Inputs()
        self._signatures: Final = IntBuffer()
        self._merits: Final = FloatBuffer()
        self._second: Final = vec[float]([0.0] * HIDDEN)
        self._scratch: Final = vec[float]([0.0] * HIDDEN)

    def choose(self, view: View, legal: IntBuffer) -> i64:
        self.weigh(view, legal)
        left, chosen = self.rng.random(), i64(0)
        for index in range(self.candidates.count):
            if self.chances.items[index] > 0.0:
                chosen, left = index, left - self.chances.items[index]
                if left < 0.0:
                    break
        experience = self.experience
        if experience is not None:
            for whole in (experience.game, view.seat, self.candidates.count, chosen):
                experience.decisions.add_whole(whole)
            experience.decisions.add(self.chances.items[chosen])
            experience.decisions.add(self.value)
            experience.decisions.add(1.0 if legal.count > MANY_ACTIONS else 0.0)
        return self.candidates.items[chosen]

    def forecast(self, view: View) -> float:
        """The return that it expects for the view's seat: from 0 to 1, or in a game for a score, centred on 0."""
        self._inputs.truncate(0)
        view.read_features(self._features)
        value = self.network.read_position(self._inputs, self._look_up(0, self._inputs), self._active, self._second)
        return value if view.game.plays_for_score() else max(0.0, min(1.0, value))

    def expectation(self, view: View) -> float | None:
        """None while it trains, since it would record the position."""
        return self.forecast(view) if self.experience is None else None

    def weigh(self, view: View, legal: IntBuffer) -> None:
        """Sets `value`, `candidates` and `chances`."""
        features, chances, experience = self._features, self.chances, self.experience
        inputs = self._inputs if experience is None else experience.inputs
        self._inputs.truncate(0)
        view.read_features(features)
        known = features.keys.count
        self.value = self.network.read_position(inputs, self._look_up(0, inputs), self._active, self._second)
        self._shortlist(view, legal, known)
        chances.count = 0
        for index in range(self.candidates.count):
            features.truncate(known)
            view.add_action_features(self.candidates.items[index], features)
            cheap = features.keys.count
            view.add_action_details(self.candidates.items[index], features)
            for detail in range(cheap, features.keys.count):
                features.keys.items[detail] |= COSTLY
            chances.add(self.network.logit(inputs, self._look_up(known, inputs), self._second, self._scratch))
        self._softmax()

    def _look_up(self, start: i64, inputs: Inputs) -> i64:
        """Adds the features from `start` on to the inputs, and returns where they begin there."""
        features, experience, first = self._features, self.experience, inputs.rows.count
        for index in range(start, features.keys.count):
            row = self.network.row_of(features.keys.items[index])
            if row != UNKNOWN:
                inputs.add(row, features.values.items[index])
            elif experience is not None:
                experience.unknown.add(features.keys.items[index])
        if experience is not None:
            experience.ends.add(inputs.rows.count)
        return first

    def _shortlist(self, view: View, legal: IntBuffer, known: i64) -> None:
        """Of many actions, it keeps the best by a linear score plus noise, and only one of those that look the same."""
        candidates, merits, signatures, features = self.candidates, self._merits, self._signatures, self._features
        candidates.count = merits.count = signatures.count = 0
        for index in range(legal.count):
            if legal.count <= MANY_ACTIONS:
                candidates.add(legal.items[index])
                continue
            features.truncate(known)
            view.add_action_features(legal.items[index], features)
            merit, signature = self.network.screen(features, known) + self.rng.random(), i64(0)
            for at in range(known, features.keys.count):
                signature = combine(signature, features.keys.items[at] + i64(features.values.items[at] * 1024.0))
            place = self._place_for(signature if legal.count <= 4 * MANY_ACTIONS else i64(-1 - index))
            if place == candidates.count:
                candidates.add(legal.items[index])
                merits.add(merit)
                signatures.add(signature)
            elif merit > merits.items[place]:
                candidates.items[place], merits.items[place], signatures.items[place] = (
                    legal.items[index],
                    merit,
                    signature,
                )

    def _place_for(self, signature: i64) -> i64:
        """That of the same signature on the shortlist; or else a free one; or else that of its worst action."""
        merits, worst = self._merits, i64(0)
        for place in range(merits.count):
            if self._signatures.items[place] == signature:
                return place
            if merits.items[place] < merits.items[worst]:
                worst = place
        return merits.count if merits.count < SHORTLIST else worst

    def _softmax(self) -> None:
        chances, count, total = self.chances.items, self.chances.count, 0.0
        best = chances[0]
        for index in range(count):
            best = max(best, chances[index])
        for index in range(count):
            weight = _exp((chances[index] - best) / self.temperature)
            chances[index] = weight if weight >= self.cutoff else 0.0
            total += chances[index]
        for index in range(count):
            chances[index] /= total


def _exp(exponent: float) -> float:
    """(1 + x / 1024) ** 1024, for x up to 0. The system's own `exp` rounds differently on different machines."""
    power = 1.0 + max(exponent, -50.0) / 1024.0
    for _step in range(i64(10)):
        power *= power
    return power
