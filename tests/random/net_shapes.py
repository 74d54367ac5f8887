"""Random nets, each with what a program needs to know about it."""

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Route:
    """A direction to send in, and a way to receive that."""

    sent: str
    received: str
    sender: str  # its number, in terms of `me`; where there is none, nothing arrives

    @property
    def named(self) -> str:
        return self.received.removeprefix("ALONG ")


@dataclass(frozen=True)
class Shape:
    name: str
    text: list[str]
    number: str  # of a node, in terms of its coordinates
    nodes: list[str]  # as OF takes them, in order
    routes: list[Route]


def declaration(name: str, ranges: str, directions: str, names: str, links: list[str]) -> list[str]:
    neighbours = ", ".join(links)
    return [
        f"DEFNET {name}({ranges})",
        f"  DIR = ({directions})",
        f"  NEIGHBOR({names}) = ({neighbours})",
        "ENDEF;",
    ]


def both_ways(back: str, on: str, before: str, after: str) -> list[Route]:
    return [
        Route(on, back, before),
        Route(back, on, after),
        Route(on, f"ALONG {on}", before),
        Route(back, f"ALONG {back}", after),
    ]


def size(random: Random, count: int) -> str:
    """`zero` is a variable, so the compiler does not know every size."""
    return f"(zero + {count})" if random.random() < 0.4 else str(count)


def chain(random: Random, name: str) -> Shape:
    count = random.choice([1, 2, 3, 4, 5, 9, 40])
    low = random.choice([0, 0, 1, -3])
    n = size(random, count)
    if random.random() < 0.5:
        links = [
            f"Left: (q - {low + 1}) MOD {n} + {low}",
            f"Right: (q - {low - 1}) MOD {n} + {low}",
        ]
    else:
        links = [
            f"Left: IF q > {low} THEN q - 1 ELSE NIL",
            f"Right: IF p = {low} + {n} - 1 THEN NIL ELSE q + 1",
        ]
    return Shape(
        name,
        declaration(name, f"p = {low}:{low} + {n} - 1", "Left, Right", "q", links),
        f"(p - {low})",
        [f"({low + k})" for k in range(count)],
        both_ways("Left", "Right", f"(me - 1) MOD {count}", f"(me + 1) MOD {count}"),
    )


def one_way(random: Random, name: str) -> Shape:
    count = random.choice([1, 3, 5, 7, 11])
    n = size(random, count)
    links = [f"Next: (p + 1) MOD {n}", f"Twice: 2 * p MOD {n}", f"Mirror: {n} - 1 - p"]
    return Shape(
        name,
        declaration(name, f"p = 0:{n} - 1", "Next, Twice, Mirror", "p", links),
        "p",
        [str(k) for k in range(count)],
        [
            Route("Next", "ALONG Next", f"(me - 1) MOD {count}"),
            Route("Twice", "ALONG Twice", f"me * {(count + 1) // 2} MOD {count}"),
            Route("Mirror", "Mirror", f"{count - 1} - me"),
        ],
    )


def grid(random: Random, name: str) -> Shape:
    """A cylinder: the rows are rings, and the columns are lines."""
    rows, columns = random.randint(1, 4), random.randint(1, 4)
    m, n = size(random, rows), size(random, columns)
    links = [
        "North: IF y > 1 THEN (y - 1, x) ELSE NIL",
        f"South: IF y < {m} THEN (y + 1, x) ELSE NIL",
        f"West: (y, (x - 1) MOD {n})",
        f"East: (y, (x + 1) MOD {n})",
    ]
    row = f"me DIV {columns} * {columns}"
    return Shape(
        name,
        declaration(name, f"y = 1:{m}; x = 0:{n} - 1", "North, South, West, East", "y, x", links),
        f"((y - 1) * {columns} + x)",
        [f"({y + 1}, {x})" for y in range(rows) for x in range(columns)],
        both_ways("North", "South", f"me - {columns}", f"me + {columns}")
        + both_ways(
            "West", "East", f"{row} + (me - 1) MOD {columns}", f"{row} + (me + 1) MOD {columns}"
        ),
    )


def families(random: Random, name: str) -> Shape:
    """A hypercube, whose nodes also form a ring with short cuts."""
    rank = random.randint(1, 4)
    count = 1 << rank
    links = [
        f"Down: (p - by) MOD {count}",
        f"Up: (p + by) MOD {count}",
        "Across: Xor(p, ShiftLeft(1, axis))",
    ]
    directions = f"Down(by = 1:2), Up(by = 1:2), Across(axis = 0:{size(random, rank)} - 1)"
    routes = [
        Route(f"Across({axis})", f"Across(zero + {axis})", f"Xor(me, {1 << axis})")
        for axis in range(rank)
    ]
    for by in (1, 2):
        before, after = f"(me - {by}) MOD {count}", f"(me + {by}) MOD {count}"
        routes += both_ways(f"Down({by})", f"Up({by})", before, after)
    text = declaration(name, f"p = 0:{count - 1}", directions, "p", links)
    return Shape(name, text, "p", [str(k) for k in range(count)], routes)


def random_shape(random: Random, name: str) -> Shape:
    return random.choice([chain, chain, one_way, grid, families])(random, name)
