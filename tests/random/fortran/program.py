"""A Fortran program's data and text. Many share a file, as in the Modula notation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from program import Program, body_lines, names_in

SUPPORT, OPERATIONS = Path(__file__).with_name("prelude.txt").read_text().split("\n\nmodule ")
SCALARS = ["s", "t"]
COUNTERS = "i1, i2, i3, i4, i5, i6, i7, i8, q1, q2, q3, q4, turns"
SCRATCH_LENGTH = 3


@dataclass(frozen=True)
class Element:
    """The type of all of a program's data. Reals hold whole numbers, so sums are exact."""

    name: str
    type: str
    suffix: str  # of a literal
    conversion: str

    def literal(self, value: int) -> str:
        return f"{value}{self.suffix}" if value >= 0 else f"({value}{self.suffix})"


ELEMENTS = [
    Element("integer", "integer", "", "({})"),
    Element("long", "integer(8)", "_8", "int({}, 8)"),
    Element("double", "real(8)", "d0", "dble({})"),
]


@dataclass(frozen=True)
class Dimension:
    low: int
    extent: int

    @property
    def high(self) -> int:
        return self.low + self.extent - 1


@dataclass(frozen=True)
class Array:
    name: str
    dimensions: tuple[Dimension, ...]
    storage: str  # static, automatic or allocatable

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(dimension.extent for dimension in self.dimensions)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def with_bounds(self) -> str:
        unknown = "" if self.storage == "static" else " + z"
        return f"{self.name}({', '.join(f'{d.low}:{d.high}{unknown}' for d in self.dimensions)})"

    def declaration(self, element: Element) -> str:
        if self.storage != "allocatable":
            return f"{element.type} :: {self.with_bounds()}"
        return f"{element.type}, allocatable :: {self.name}({', '.join(':' for _ in self.shape)})"

    def creation(self, seed: int) -> Iterator[str]:
        if self.storage == "allocatable":
            yield f"allocate ({self.with_bounds()})"
        yield f"call fill({self.size}, {self.name}, {seed})"


@dataclass
class FortranProgram(Program):
    element: Element = ELEMENTS[0]
    arrays: list[Array] = field(default_factory=list)

    suffix = ".f90"

    def lines(self) -> Iterator[str]:
        used = names_in(body_lines(self.body, None))
        arrays = [array for array in self.arrays if array.name in used]
        local = [array for array in arrays if self.is_local or array.storage == "automatic"]
        yield f"module module{self.number}"
        yield f"use support; use operations_{self.element.name}"
        yield "implicit none"
        yield from (array.declaration(self.element) for array in arrays if array not in local)
        yield "contains"
        yield f"subroutine program{self.number}"
        yield from (f"  {array.declaration(self.element)}" for array in local)
        yield f"  {self.element.type} :: {', '.join(SCALARS)}, own, scratch({SCRATCH_LENGTH})"
        yield f"  integer :: {COUNTERS}"
        yield "  s = 3; t = -8; turns = 0"
        for array in arrays:
            yield from (f"  {line}" for line in array.creation(self.arrays.index(array)))
        yield from body_lines(self.body, used)
        for array in arrays:
            yield f"  call show('{array.name}', {array.size}, int({array.name}))"
        yield "  print *, int(s), int(t)"
        yield "end subroutine"
        yield "end module"

    @staticmethod
    def module_text(programs: Sequence[Program]) -> str:
        units = [line for program in programs for line in [*program.lines(), ""]]
        used = names_in(iter(units))
        lines = [SUPPORT, ""]
        for element in ELEMENTS:
            if f"operations_{element.name}" in used:
                text = OPERATIONS.replace("KIND", element.name).replace("TYPE", element.type)
                lines.append(f"module {text}")
        lines += [*units, "program random", "  use support"]
        lines += [f"  use module{each.number}, only: program{each.number}" for each in programs]
        lines += ["  read *, first", "  z = min(first, 0)"]
        lines += [f"  if (starts({each.number})) call program{each.number}" for each in programs]
        return "\n".join([*lines, "end program random", ""])
