"""What the generator knows at one point of a program: its variables, and what is allowed there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

from program import Declaration, Program, Section
from wholes import Whole

T = TypeVar("T")

# No statement runs much more often than this, counted over all processes.
WORK_LIMIT = 12_000


@dataclass(frozen=True)
class Kind:
    """A type, and for a whole one the values that are stored in it and that it may hold."""

    name: str
    type: str
    stored: tuple[int, int] | None = None
    held: tuple[int, int] | None = None


def whole_kind(name: str, type_name: str, low: int, high: int) -> Kind:
    return Kind(name, type_name, (low, high), (low, high))


SMALL = whole_kind("small", "INTEGER", -1000, 1000)
EDGE = whole_kind("edge", "INTEGER", -(2**31), 2**31 - 1)
CARDINAL = whole_kind("cardinal", "CARDINAL", 0, 2**32 - 1)
LONG = whole_kind("long", "LONGINT", -(2**62) + 1, 2**62 - 1)
BYTE = whole_kind("byte", "Byte", 1, 200)
COUNTER = Kind("counter", "INTEGER", (-1000, 1000), (-(2**30), 2**30))  # INC and DEC change it
REAL = Kind("real", "REAL")
SHORTREAL = Kind("shortreal", "SHORTREAL")
BOOLEAN = Kind("boolean", "BOOLEAN")
SET = Kind("set", "BITSET")
PAIR = Kind("pair", "Pair")
LINK = Kind("link", "Link")  # never NIL
WHOLE_KINDS = (SMALL, EDGE, CARDINAL, LONG, BYTE, COUNTER)


@dataclass(frozen=True)
class Dimension:
    low: int
    high: int
    varies: bool = False  # by process; it then starts at 0, and `high` is the least upper bound


@dataclass(frozen=True)
class Variable:
    """Places of one kind: the name, a subscript for each dimension, and then the suffix."""

    name: str
    kind: Kind
    dimensions: tuple[Dimension, ...] = ()
    suffix: str = ""
    level: int = 0  # how many FORALLs of its procedure are around its declaration

    def with_parts(self) -> list["Variable"]:
        parts = {
            PAIR: [(SMALL, ".x"), (SMALL, ".y")],
            LINK: [(SMALL, "^.x"), (SMALL, "^.next^.x"), (LINK, "^.next")],
        }.get(self.kind, [])
        return [self, *(replace(self, kind=kind, suffix=suffix) for kind, suffix in parts)]


@dataclass
class Plan:
    """What one program is like. It uses few features, so that one does not drown another."""

    random: Random
    program: Program
    features: set[str]
    crossing: float  # how often a subscript is not simply the process's own index
    statements_left: int
    length: Whole  # of most one-dimensional FORALLs
    side: Whole  # of nested ones
    data: list[Variable] = field(default_factory=list)
    names: int = 0

    def new_name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}_{self.program.number}"


@dataclass(frozen=True)
class Scope:
    plan: Plan
    section: Section  # where a new variable is private
    readable: tuple[Variable, ...]
    writable: tuple[Variable, ...]
    combinable: tuple[Variable, ...]
    indices: tuple[Whole, ...] = ()  # of FORALLs, and parameters that stand for them
    constants: tuple[Whole, ...] = ()  # other names that keep their value here
    level: int = 0
    work: int = 1  # how often a statement here may run
    in_lock_step: bool = False
    is_async: bool = False  # an IN PARALLEL is around it, so it must not race or print
    in_procedure: bool = False
    is_guarded: bool = False  # under a branch or loop of the innermost FORALL
    can_exit: bool = False
    returns: str = ""  # "value", "nothing", or "" where RETURN is not allowed

    def chance(self, probability: float) -> bool:
        return self.plan.random.random() < probability

    def has(self, feature: str, probability: float = 1.0) -> bool:
        return feature in self.plan.features and self.chance(probability)

    def pick(self, choices: Sequence[T]) -> T:
        return self.plan.random.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.plan.random.randint(low, max(low, high))

    def affords(self, times: int) -> bool:
        return self.work * times <= WORK_LIMIT

    def declare(self, letter: str, type_name: str, section: Section | None = None) -> str:
        name = self.plan.new_name(letter)
        (section or self.section).declarations.append(Declaration(name, type_name))
        return name

    def adding(self, variables: Sequence[Variable]) -> "Scope":
        parts = tuple(part for variable in variables for part in variable.with_parts())
        return replace(self, readable=self.readable + parts, writable=self.writable + parts)

    def guarded(self, times: int = 1, *constants: Whole) -> "Scope":
        work = self.work * max(times, 1)
        return replace(self, is_guarded=True, work=work, constants=self.constants + constants)

    def narrowed(self, index: Whole, low: int, high: int) -> "Scope":
        low, high = max(low, index.low), min(high, index.high)
        known = replace(index, low=low, high=high) if low <= high else index
        return replace(self, indices=tuple(known if i == index else i for i in self.indices))


def of_kind(variables: Sequence[Variable], *kinds: Kind) -> list[Variable]:
    return [variable for variable in variables if variable.kind in kinds]
