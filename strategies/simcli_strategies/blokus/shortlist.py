# compiled by mypyc
"""Picks the highest of many ratings, without sorting them."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from simcli.engine.buffers import FloatBuffer, IntBuffer

BANDS: Final = 128


@final
class Shortlist:
    def __init__(self, length: i64) -> None:
        self._length: Final = length
        self._bands: Final = vec[i64]([0] * BANDS)  # how many ratings lie in each, from the top
        self.places: Final = IntBuffer()

    def draw_up(self, ratings: FloatBuffer) -> None:
        """Lists the places of the highest, in the order of their places. Among equals, the first are kept."""
        places, items = self.places, ratings.items
        floor = self._floor(ratings)
        places.count = 0
        for index in range(ratings.count):
            if items[index] >= floor:
                places.add(index)
        while places.count > self._length:
            self._drop_lowest(items)

    def _floor(self, ratings: FloatBuffer) -> float:
        """A rating that enough of them reach, and few more."""
        items, bands = ratings.items, self._bands
        lowest = highest = items[0]
        for index in range(ratings.count):
            lowest, highest = min(lowest, items[index]), max(highest, items[index])
        if ratings.count <= self._length:
            return lowest
        scale = (BANDS - 1) / (highest - lowest + 1.0)
        for band in range(i64(BANDS)):
            bands[band] = 0
        for index in range(ratings.count):
            bands[i64((highest - items[index]) * scale)] += 1
        band, reached = i64(0), bands[0]
        while reached < self._length:
            band += 1
            reached += bands[band]
        return highest - (float(band) + 1.001) / scale  # a little lower than the band, for rounding

    def _drop_lowest(self, ratings: vec[float]) -> None:
        places = self.places.items
        self.places.count -= 1
        worst: i64 = 0
        lowest = ratings[places[0]]
        for index in range(self.places.count + 1):
            if ratings[places[index]] <= lowest:
                worst, lowest = index, ratings[places[index]]
        for index in range(worst, self.places.count):
            places[index] = places[index + 1]
