# compiled by mypyc
"""The learned player's network, as it plays. `ppo.py` has the same network in NumPy, for training.

    first  = relu(bias + the rows of the position's features)
    second = bias + first * a matrix
    logit  = policy head * relu(second + the rows of the action's features) + a linear term
    value  = value head * relu(second) + linear terms

Actions are open-ended, so each is scored by itself from its features. All sums are taken one by one in a fixed order,
with no library's help, so that a saved player makes the same moves on every machine.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer
from simcli.engine.features import Features

# All weights are one matrix. Its columns are the hidden units and these two more:
HIDDEN: Final = 64
LINEAR: Final = 64  # adds straight to the value, or to an action's logit
SCREEN: Final = 65  # imitates the logit without the hidden units, to shortlist hundreds of actions
WIDTH: Final = 66
# Its rows are these, and then one for each feature that the network knows.
FIRST_BIAS: Final = 0
SECOND_BIAS: Final = 1
VALUE_HEAD: Final = 2
POLICY_HEAD: Final = 3
SECOND_LAYER: Final = 4
FEATURES: Final = 68
UNKNOWN: Final = -1


@final
class Inputs:
    """Rows of the matrix, each with the value that it is multiplied by."""

    def __init__(self) -> None:
        self.rows: Final = IntBuffer()
        self.values: Final = FloatBuffer()

    def truncate(self, count: i64) -> None:
        self.rows.count = self.values.count = count

    def add(self, row: i64, value: float) -> None:
        self.rows.add(row)
        self.values.add(value)


@final
class Network:
    def __init__(self, keys: list[int], weights: list[float]) -> None:
        self._weights: Final = vec[float](weights)
        size: i64 = 16
        while size < 4 * len(keys):
            size *= 2
        self._mask: Final = size - 1
        self._keys: Final = vec[i64]([UNKNOWN] * size)  # a hash table with linear probing
        self._rows: Final = vec[i64]([UNKNOWN] * size)
        for at, key in enumerate(keys):
            slot = self._slot(key)
            self._keys[slot], self._rows[slot] = key, FEATURES + at

    def _slot(self, key: i64) -> i64:
        slot = (key ^ key >> 19) & self._mask
        while self._keys[slot] != key and self._keys[slot] != UNKNOWN:
            slot = (slot + 1) & self._mask
        return slot

    def row_of(self, key: i64) -> i64:
        return self._rows[self._slot(key)]

    def screen(self, features: Features, start: i64) -> float:
        total = 0.0
        for index in range(start, features.keys.count):
            row = self.row_of(features.keys.items[index])
            if row != UNKNOWN:
                total += features.values.items[index] * self._weights[row * WIDTH + SCREEN]
        return total

    def read_position(self, inputs: Inputs, start: i64, active: Inputs, second: vec[float]) -> float:
        """Fills `second` from the inputs from `start` on, and returns the position's value. `active` is scratch."""
        weights = self._weights
        value = weights[FIRST_BIAS * WIDTH + LINEAR] + self._sum(inputs, start, weights, FIRST_BIAS * WIDTH, second)
        active.truncate(0)
        for unit in range(i64(HIDDEN)):
            if second[unit] > 0.0:
                active.add(SECOND_LAYER + unit, second[unit])
        value += self._sum(active, 0, weights, SECOND_BIAS * WIDTH, second)
        return value + self._head(VALUE_HEAD, second)

    def logit(self, inputs: Inputs, start: i64, second: vec[float], scratch: vec[float]) -> float:
        linear = self._sum(inputs, start, second, 0, scratch)
        return linear + self._head(POLICY_HEAD, scratch)

    def _head(self, row: i64, units: vec[float]) -> float:
        total, weights = 0.0, self._weights
        for unit in range(i64(HIDDEN)):
            total += (units[unit] + abs(units[unit])) * weights[row * WIDTH + unit]  # twice the relu, without a branch
        return 0.5 * total

    def _sum(self, inputs: Inputs, start: i64, base: vec[float], offset: i64, into: vec[float]) -> float:
        """Writes `base` plus the weighted rows into `into`, and returns the sum of their linear terms.

        Eight units are summed at a time, so that the totals stay in registers.
        """
        weights, rows, values, end = self._weights, inputs.rows.items, inputs.values.items, inputs.rows.count
        for unit in range(i64(0), i64(HIDDEN), 8):
            at = offset + unit
            a, b, c, d = base[at], base[at + 1], base[at + 2], base[at + 3]
            e, f, g, h = base[at + 4], base[at + 5], base[at + 6], base[at + 7]
            for index in range(start, end):
                at, value = rows[index] * WIDTH + unit, values[index]
                a += value * weights[at]
                b += value * weights[at + 1]
                c += value * weights[at + 2]
                d += value * weights[at + 3]
                e += value * weights[at + 4]
                f += value * weights[at + 5]
                g += value * weights[at + 6]
                h += value * weights[at + 7]
            into[unit], into[unit + 1], into[unit + 2], into[unit + 3] = a, b, c, d
            into[unit + 4], into[unit + 5], into[unit + 6], into[unit + 7] = e, f, g, h
        linear = 0.0
        for index in range(start, end):
            linear += values[index] * weights[rows[index] * WIDTH + LINEAR]
        return linear
