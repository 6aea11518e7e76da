# compiled by mypyc
"""Picks the highest of many scores without sorting them."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer

BUCKETS: Final = 128


@final
class Shortlist:
    def __init__(self, length: i64) -> None:
        self._length: Final = length
        self._buckets: Final = vec[i64]([0] * BUCKETS)  # This is a histogram of the scores, highest first.
        self.indices: Final = IntBuffer()

    def select(self, scores: FloatBuffer) -> None:
        """Sets `indices` to the indices of the highest scores, in ascending order. Ties go to the lower index."""
        indices, items = self.indices, scores.items
        threshold = self._threshold(scores)
        indices.count = 0
        for index in range(scores.count):
            if items[index] >= threshold:
                indices.add(index)
        while indices.count > self._length:
            self._drop_lowest(items)

    def _threshold(self, scores: FloatBuffer) -> float:
        """A score that at least `length` of the scores reach, and not many more."""
        items, buckets = scores.items, self._buckets
        lowest = highest = items[0]
        for index in range(scores.count):
            lowest, highest = min(lowest, items[index]), max(highest, items[index])
        if scores.count <= self._length:
            return lowest
        scale = (BUCKETS - 1) / (highest - lowest + 1.0)
        for bucket in range(i64(BUCKETS)):
            buckets[bucket] = 0
        for index in range(scores.count):
            buckets[i64((highest - items[index]) * scale)] += 1
        bucket, reached = i64(0), buckets[0]
        while reached < self._length:
            bucket += 1
            reached += buckets[bucket]
        return highest - (float(bucket) + 1.001) / scale  # The extra 0.001 allows for rounding.

    def _drop_lowest(self, scores: vec[float]) -> None:
        indices = self.indices.items
        self.indices.count -= 1
        worst: i64 = 0
        lowest = scores[indices[0]]
        for index in range(self.indices.count + 1):
            if scores[indices[index]] <= lowest:
                worst, lowest = index, scores[indices[index]]
        for index in range(worst, self.indices.count):
            indices[index] = indices[index + 1]
