"""What may be used at one place of a program, and its sections and elements."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from .program import Array, Dimension, Element

Shape = tuple[int, ...]
STRIDES = (1, 1, 1, 1, -1, -1, 2, -2, 3)


@dataclass(frozen=True)
class Index:
    """The variable of a loop or FORALL. Its values lie in low..high."""

    name: str
    low: int
    high: int


@dataclass(frozen=True)
class Scope:
    random: Random
    element: Element
    arrays: tuple[Array, ...]  # those that may be read
    scalars: tuple[str, ...]
    labels: Iterator[int]
    indices: tuple[Index, ...] = ()
    constructors: int = 0  # how many implied DOs are around
    repeats: int = 1  # how often this place may be reached

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def whole(self, value: int) -> str:
        """Now and then it is known only at run time."""
        return f"{value} + z" if self.chance(0.15) else str(value)

    def with_index(self, low: int, high: int) -> "Scope":
        index = Index(f"i{len(self.indices) + 1}", low, high)
        repeats = self.repeats * max(high - low + 1, 1)
        return replace(self, indices=(*self.indices, index), repeats=repeats)

    def following(self, index: Index, low: int, high: int) -> str | None:
        """A whole number in low..high that differs for each value of the index."""
        spread = max(index.high - index.low, 0)
        factors = [f for f in (1, 1, 1, 1, -1, 2, -2) if spread * abs(f) <= high - low]
        if not factors:
            return None
        factor = self.random.choice(factors)
        least = min(index.low * factor, max(index.high, index.low) * factor)
        offsets = range(low - least, high - least - spread * abs(factor) + 1)
        near = [offset for offset in (-1, 0, 0, 1) if offset in offsets]
        offset = self.random.choice(near if near and self.chance(0.7) else offsets)
        term = index.name if abs(factor) == 1 else f"{abs(factor)}*{index.name}"
        if factor < 0:
            return f"{offset} - {term}"
        return f"{term} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else term

    def subscript(self, dimension: Dimension) -> str:
        if not self.indices or self.chance(0.2):
            return self.whole(self.random.randint(dimension.low, dimension.high))
        index = self.random.choice(self.indices)
        affine = self.following(index, dimension.low, dimension.high)
        if affine and self.chance(0.85):
            return affine
        return f"{dimension.low} + modulo(3*{index.name} + 1, {dimension.extent})"

    def element_of(self, array: Array) -> str:
        return f"{array.name}({', '.join(map(self.subscript, array.dimensions))})"

    def triplet(self, dimension: Dimension, count: int) -> str:
        if count == 0:
            return f"{dimension.low + 1}:{self.whole(dimension.low)}"
        steps = [s for s in STRIDES if (count - 1) * abs(s) < dimension.extent]
        step = self.random.choice(steps)
        span = (count - 1) * abs(step)
        starts = range(dimension.low, dimension.high - span + 1)
        low = self.random.choice(starts[:3] if self.chance(0.5) else starts)
        if step < 0:
            return f"{self.whole(low + span)}:{low}:{self.whole(step)}"
        first = "" if low == dimension.low and self.chance(0.5) else self.whole(low)
        last = "" if low + span == dimension.high and self.chance(0.5) else self.whole(low + span)
        return f"{first}:{last}" + (f":{self.whole(step)}" if step > 1 else "")

    def vector_subscript(self, dimension: Dimension, count: int) -> str:
        """Its elements all differ."""
        factor = next(f for f in (3, 5, 7, 11, 1) if math.gcd(f, dimension.extent) == 1)
        counter = f"q{self.constructors + 1}"
        value = f"{dimension.low} + mod({factor}*{counter}, {dimension.extent})"
        return f"(/ ({value}, {counter} = 1, {count}) /)"

    def section_of(self, array: Array, shape: Shape, by_vector: float = 0.08) -> str | None:
        if shape == array.shape and self.chance(0.6):
            return array.name
        choices = placements(array.dimensions, shape)
        if not choices:
            return None
        counts = dict(zip(self.random.choice(choices), shape))

        def part(at: int, dimension: Dimension) -> str:
            if at not in counts:
                return self.subscript(dimension)
            if counts[at] and self.chance(by_vector):
                return self.vector_subscript(dimension, counts[at])
            return self.triplet(dimension, counts[at])

        return f"{array.name}({', '.join(itertools.starmap(part, enumerate(array.dimensions)))})"

    def holders(self, shape: Shape) -> list[Array]:
        return [array for array in self.arrays if placements(array.dimensions, shape)]

    def shape_in(self, array: Array, rank: int) -> Shape:
        """Of a section. Most are nearly as large as they can be, so that they overlap."""
        places = sorted(self.random.sample(range(len(array.shape)), rank))

        def count(extent: int) -> int:
            if self.chance(0.7):
                return max(extent - self.random.choice([0, 0, 1, 1, 2]), 1)
            return self.random.randint(0 if self.chance(0.2) else 1, extent)

        return tuple(count(array.shape[at]) for at in places)


def placements(dimensions: Sequence[Dimension], shape: Shape) -> list[tuple[int, ...]]:
    """The choices of dimensions that have room for a shape."""
    return [
        places
        for places in itertools.combinations(range(len(dimensions)), len(shape))
        if all(dimensions[at].extent >= count for at, count in zip(places, shape))
    ]
