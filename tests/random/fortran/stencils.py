"""Time loops of array statements, on grids whose bounds differ."""

from dataclasses import replace
from random import Random

from program import Statement

from .program import Array, Dimension, Element

SIDES = {1: [7, 33, 70], 2: [5, 9, 13, 26], 3: [4, 7]}


def grids(random: Random) -> list[Array]:
    """Two of one shape, and one that lacks their border."""
    rank = random.choice([1, 2, 2, 2, 3])
    extents = [random.choice(SIDES[rank]) for _ in range(rank)]
    storage = random.choice(["static", "automatic", "allocatable", "allocatable"])
    lows = random.choice([[1], [1], [0], [1, 0, -3]])
    return [
        Array(name, tuple(Dimension(random.choice(lows), e - less) for e in extents), storage)
        for name, less in [("a", 0), ("b", 0), ("c", 2)]
    ]


def time_loop(random: Random, element: Element, arrays: list[Array]) -> list[Statement]:
    a, b, c = arrays
    unknown = random.choice(["", " + z"])

    def inner(array: Array, reach: int = 0) -> str:
        shifted = [replace(d, low=d.low + random.randint(-reach, reach)) for d in array.dimensions]
        return f"{array.name}({', '.join(f'{d.low + 1}:{d.high - 1}{unknown}' for d in shifted)})"

    def turned(array: Array) -> str:
        shift, dimension = random.choice([-1, 1, 2]), random.randint(1, len(array.shape))
        return f"cshift({array.name}, {shift}, {dimension})"

    def mixed(*terms: str) -> str:
        return f"modulo({' + '.join(terms)}, {element.literal(random.choice([2, 997]))})"

    around = mixed(*(inner(a, 1) for _ in range(random.randint(2, 4))))
    forms = [
        [f"{inner(a)} = {around}"],
        [f"{inner(b)} = {around}", f"{inner(a)} = {inner(b)}"],
        [f"{inner(b)} = {around}", "a = b"],
        [f"{inner(b)} = {around}", f"a = {mixed('a', 'b')}"],
        [f"c = {around}", f"{inner(a)} = c"],
        [f"c = {around}", f"s = maxval(abs(c - {inner(a)}))", f"{inner(a)} = c", "if (s < 2) exit"],
        [f"a = {mixed(turned(a), turned(a), 'a')}"],
        [f"call creep({a.size}, a)"],
        [f"b = {mixed(turned(a), turned(a))}", "a = b", "t = t + 1"],
    ]
    steps = f"{random.choice([0, 1, 2, 5, 8])}{unknown}"
    lines = [Statement(line) for line in random.choice(forms)]
    loop = Statement(f"do i1 = 1, {steps}", lines, "end do")
    if len(a.shape) == 2 and random.random() < 0.3:
        rows, columns = a.shape
        calls = ["relax(a, b)", "relax(a(::2, :), b(::2, :))", f"smooth({rows}, {columns}, a)"]
        return [Statement(f"call {random.choice(calls)}"), loop]
    return [loop]
