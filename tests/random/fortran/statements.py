"""Statements, and the programs that are made of them."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

from program import Program, Statement

from . import stencils
from .expressions import condition, small
from .program import ELEMENTS, SCALARS, SCRATCH_LENGTH, Array, Dimension, FortranProgram
from .scope import Scope, Shape

Parts = list[str | list[Statement]]

LENGTHS = [1, 2, 3, 5, 7, 8, 9, 12, 16, 17, 33, 70, 1100]
SIDES = [1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 9, 18]
STENCIL_SHARE = 0.12
MOST_INDICES = 4
MOST_REPEATS = 40  # of a place, for a further loop to start there


def some_array(scope: Scope) -> Array:
    return scope.random.choice(scope.arrays[:2] + scope.arrays)


def some_shape(scope: Scope, array: Array) -> Shape:
    rank = len(array.shape)
    return scope.shape_in(array, rank if scope.chance(0.7) else scope.random.randint(1, rank))


def several(scope: Scope, make: Callable[[], Statement]) -> list[Statement]:
    return [make() for _ in range(scope.random.choice([1, 1, 2, 2, 3]))]


# ---- Array assignment and WHERE


def assignment_of_shape(scope: Scope, shape: Shape) -> Statement:
    holders = scope.holders(shape)
    target = scope.section_of(scope.random.choice(holders[:2] + holders), shape)
    return Statement(f"{target} = {small(scope, shape if scope.chance(0.9) else (), 2)}")


def array_assignment(scope: Scope) -> Statement:
    return assignment_of_shape(scope, some_shape(scope, some_array(scope)))


def scalar_assignment(scope: Scope) -> Statement:
    in_array = scope.chance(0.7 if scope.indices else 0.3)
    target = scope.element_of(some_array(scope)) if in_array else scope.random.choice(SCALARS)
    return Statement(f"{target} = {small(scope, (), 2)}")


def where_of_shape(scope: Scope, shape: Shape, may_nest: bool) -> Statement:
    def inner() -> Statement:
        if may_nest and scope.chance(0.15):
            return where_of_shape(scope, shape, False)
        return assignment_of_shape(scope, shape)

    parts: Parts = [f"where ({condition(scope, shape, 1)})", several(scope, inner)]
    if scope.chance(0.3):
        parts += [f"elsewhere ({condition(scope, shape, 1)})", several(scope, inner)]
    if scope.chance(0.4):
        parts += ["elsewhere", several(scope, inner)]
    return Statement(*parts, "end where")


def where(scope: Scope) -> Statement:
    return where_of_shape(scope, some_shape(scope, some_array(scope)), True)


# ---- FORALL and DO CONCURRENT


def header(scope: Scope, array: Array) -> tuple[Scope, str]:
    """New indices that fit the array's first dimensions."""
    ranges = []
    for dimension in array.dimensions[: scope.random.choice([1, 2, 2, 3])]:
        low = dimension.low + scope.random.choice([0, 0, 1])
        high = dimension.high - scope.random.choice([0, 0, 1, dimension.extent // 2])
        scope = scope.with_index(low, high)
        step = scope.random.choice([1, 1, 1, 1, 1, 2, -1, 3])
        first, last = (low, high) if step > 0 else (high, low)
        stride = f":{scope.whole(step)}" if step != 1 else ""
        name = scope.indices[-1].name
        ranges.append(f"{name} = {scope.whole(first)}:{scope.whole(last)}{stride}")
    scope.random.shuffle(ranges)
    return scope, ", ".join(ranges)


def own_part(scope: Scope, array: Array, count: int) -> tuple[str, Shape] | None:
    """A part of the array that differs for all values of the last `count` indices."""
    own = zip(scope.indices[-count:], array.dimensions)
    parts = [scope.following(index, each.low, each.high) or "" for index, each in own]
    if len(parts) < count or not all(parts):
        return None
    shape: Shape = ()
    for dimension in array.dimensions[count:]:
        if scope.chance(0.5):
            parts.append(scope.subscript(dimension))
        else:
            shape += (scope.random.randint(1, dimension.extent),)
            parts.append(scope.triplet(dimension, shape[-1]))
    return f"{array.name}({', '.join(parts)})", shape


def forall(outer: Scope) -> Statement:
    array = some_array(outer)
    scope, ranges = header(outer, array)
    count = len(scope.indices) - len(outer.indices)

    def inner() -> Statement:
        part = own_part(scope, some_array(scope), count) or own_part(scope, array, count)
        if not part:
            return Statement("! the ranges are empty")
        target, shape = part
        mask = f"where ({condition(scope, shape, 0)}) " if shape and scope.chance(0.3) else ""
        return Statement(f"{mask}{target} = {small(scope, shape, 2)}")

    mask = f", {condition(scope, (), 1)}" if scope.chance(0.3) else ""
    if count > 1 and scope.chance(0.3):
        first, rest = ranges.split(", ", 1)
        heads = [f"forall ({first})", f"forall ({rest}{mask})"]
        return Statement(*heads, several(scope, inner), "end forall", "end forall")
    return Statement(f"forall ({ranges}{mask})", several(scope, inner), "end forall")


def concurrent(outer: Scope) -> Statement:
    """An iteration reads no part of its target but its own, and private variables once set."""
    array = some_array(outer)
    scope, ranges = header(outer, array)
    scope = replace(scope, arrays=tuple(each for each in scope.arrays if each != array))
    part = own_part(scope, array, len(scope.indices) - len(outer.indices))
    if not part:
        return array_assignment(outer)
    target, shape = part
    mask = f", {condition(scope, (), 0)}" if scope.chance(0.25) else ""
    start = [f"do concurrent ({ranges}{mask})"]
    if scope.chance(0.4):
        start += [f"  own = {small(scope, (), 1)}", f"  {target} = blend({target}, own)"]
        scope = replace(scope, scalars=("own", "own", *scope.scalars))
    if scope.chance(0.25):
        start.append(f"  scratch = {small(scope, (SCRATCH_LENGTH,), 1)}")
        start.append(f"  {target} = blend({target}, scratch(2))")
        scope = replace(scope, scalars=("scratch(1)", "maxval(scratch)", *scope.scalars))

    privates = [name for name in scope.scalars if name in ("own", "scratch(1)")]

    def inner() -> Statement:
        guard = f"if ({condition(scope, (), 0)}) " if scope.chance(0.3) else ""
        if guard and scope.chance(0.3):
            return Statement(f"{guard}cycle")
        if privates and scope.chance(0.4):
            return Statement(f"{guard}{scope.random.choice(privates)} = {small(scope, (), 1)}")
        return Statement(f"{guard}{target} = mod({target} + {small(scope, shape, 2)}, limit)")

    return Statement(*start, several(scope, inner), "end do")


# ---- Calls and allocation


def call(scope: Scope) -> Statement:
    """Whatever a procedure only reads is a copy, or lies in another array."""
    array = some_array(scope)
    shape = some_shape(scope, array)
    size = math.prod(shape)
    section = scope.section_of(array, shape, by_vector=0)
    others = replace(scope, arrays=tuple(each for each in scope.arrays if each != array))
    if scope.chance(0.2):
        start = scope.random.randrange(array.size)
        count = scope.random.randint(1, array.size - start)
        place = [
            dimension.low + start // math.prod(array.shape[:at]) % dimension.extent
            for at, dimension in enumerate(array.dimensions)
        ]
        element = f"{array.name}({', '.join(map(scope.whole, place))})"
        return Statement(f"call add_into({count}, {element}, {small(others, (count,), 1)})")
    if scope.chance(0.25):
        return Statement(f"call add_into({size}, {section}, {small(others, shape, 1)})")
    if len(shape) == 3 or scope.chance(0.3):
        rows = scope.random.choice([k for k in range(1, max(size, 1) + 1) if size % k == 0])
        return Statement(f"call mirror({rows}, {size // rows}, {section})")
    if len(shape) == 2:
        return Statement(f"call shift_rows({section})")
    return Statement(f"call accumulate({section}, ({small(scope, (), 1)}))")


def reallocation(scope: Scope) -> Statement:
    array = some_array(scope)
    if array.storage != "allocatable":
        return array_assignment(scope)
    return Statement(f"deallocate ({array.name})", *array.creation(scope.random.randrange(50)))


# ---- Control


def block(scope: Scope) -> list[Statement]:
    inner = replace(scope, repeats=scope.repeats * 3)  # so that nesting ends
    return several(scope, lambda: statement(inner))


def loop(outer: Scope) -> Statement:
    dimension = outer.random.choice(some_array(outer).dimensions)
    low, high = dimension.low, min(dimension.high, dimension.low + outer.random.randint(0, 8))
    scope = outer.with_index(low, high)
    name = scope.indices[-1].name
    ends = [f"{low}, {scope.whole(high)}", f"{high}, {low}, {scope.whole(-2)}"][scope.chance(0.4)]
    start = f"do {name} = {ends}"
    body = block(scope)
    if scope.chance(0.3):
        leave = f"if ({condition(scope, (), 0)}) {scope.random.choice(['exit', 'cycle'])}"
        return Statement(start, body, f"  {leave}", block(scope), "end do", f"t = {name}")
    return Statement(start, body, "end do")


def branch(scope: Scope) -> Statement:
    if scope.chance(0.6):
        start = f"if ({condition(scope, (), 1)}) then"
        return Statement(start, block(scope), "else", block(scope), "end if")
    selector = f"select case (int({small(scope, (), 1)}))"
    cases: Parts = ["case (:-5, 3)", block(scope), "case (10:60)", block(scope)]
    return Statement(selector, *cases, "end select")


def tangle(scope: Scope) -> Statement:
    """Jumps in both directions among a few labels. Those that may go back are counted."""
    labels = list(itertools.islice(scope.labels, scope.random.randint(2, 4)))
    parts: Parts = []
    for at, label in enumerate(labels):
        one, other = scope.random.choice(labels), scope.random.choice(labels[at:])
        value = small(scope, (), 0)
        jump = scope.random.choice(
            [
                f"if (turns < 9 .and. {value} > 0) goto {one}",
                f"if (turns < 9) goto ({one}, {other}), mod(turns, 4)",
                f"if ({value}) {other}, {label}, {labels[-1]}",
            ]
        )
        passed = statement(replace(scope, repeats=scope.repeats * 9))
        parts += ["turns = turns + 1", jump, [passed], f"{label} continue"]
    return Statement(*parts)


Forms = dict[Callable[[Scope], Statement], int]  # with their weights
SIMPLE: Forms = {array_assignment: 10, scalar_assignment: 4, where: 4, call: 4, reallocation: 1}
COMPOUND: Forms = {forall: 8, concurrent: 4, loop: 3, branch: 1, tangle: 1}


def statement(scope: Scope) -> Statement:
    may_nest = len(scope.indices) < MOST_INDICES and scope.repeats < MOST_REPEATS
    forms = SIMPLE | COMPOUND if may_nest else SIMPLE
    (form,) = scope.random.choices(list(forms), list(forms.values()))
    return form(scope)


def generate(seed: int, number: int) -> Program:
    random = Random(f"fortran/{seed}/{number}")
    length, side = random.choice(LENGTHS), random.choice(SIDES)

    def array(name: str, rank: int) -> Array:
        extents = [[length], [side, side], [3, min(side, 5), 4]][rank - 1]
        dimensions = [
            Dimension(random.choice([1, 1, 1, 0, 0, -3]), extent + random.choice([0, 0, 0, 1, 2]))
            for extent in extents
        ]
        storage = random.choice(["static", "static", "automatic", "allocatable"])
        return Array(name, tuple(dimensions), storage)

    rank = random.choice([1, 1, 2, 2, 3])  # of the first two arrays, which are used most
    arrays = list(map(array, "abcde", [rank, rank, 1, 2, 3]))
    element = random.choice(ELEMENTS)
    if random.random() < STENCIL_SHARE:
        arrays = stencils.grids(random)
        loop = stencils.time_loop(random, element, arrays)
        is_local = random.random() < 0.5
        return FortranProgram(number, is_local, body=loop, element=element, arrays=arrays)
    scope = Scope(random, element, tuple(arrays), tuple(SCALARS), itertools.count(10, 10))
    body = several(scope, lambda: statement(scope))
    return FortranProgram(number, random.random() < 0.5, body=body, element=element, arrays=arrays)
