"""Scalar and array expressions. Each knows a bound on its values, so that none overflows."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from .scope import Scope, Shape

LIMIT = 997  # no variable gets beyond it


@dataclass(frozen=True)
class Value:
    text: str
    bound: int = LIMIT


def stored(value: Value) -> str:
    return value.text if value.bound <= LIMIT else f"mod({value.text}, limit)"


def small(scope: Scope, shape: Shape, depth: int) -> str:
    return stored(expression(scope, shape, depth))


def condition(scope: Scope, shape: Shape, depth: int) -> str:
    left = expression(scope, shape, depth).text
    right = expression(scope, shape if scope.chance(0.5) else (), 0).text
    test = f"{left} {scope.random.choice(['<', '>', '<=', '>=', '/='])} {right}"
    if depth > 0 and scope.chance(0.2):
        joint = scope.random.choice([".and.", ".or.", ".neqv.", ".and. .not."])
        return f"{test} {joint} {condition(scope, shape, 0)}"
    return test


def constructor(scope: Scope, shape: Shape) -> Value:
    counter = f"q{scope.constructors + 1}"
    inner = replace(scope, constructors=scope.constructors + 1)
    item = f"mod({leaf(inner, ()).text} + {scope.element.conversion.format(counter)}, limit)"
    text = f"(/ ({item}, {counter} = 1, {math.prod(shape)}) /)"
    return Value(text if len(shape) == 1 else f"reshape({text}, {list(shape)})")


def leaf(scope: Scope, shape: Shape) -> Value:
    choice = scope.random.choice
    if shape:
        holders = scope.holders(shape)
        section = holders and scope.section_of(choice(holders[:2] + holders), shape)
        return Value(section) if section else constructor(scope, shape)
    if scope.chance(0.65):
        return Value(scope.element_of(choice(scope.arrays[:2] + scope.arrays)))
    if scope.indices and scope.chance(0.4):
        index = choice(scope.indices)
        return Value(scope.element.conversion.format(index.name), abs(index.low) + abs(index.high))
    if scope.chance(0.5):
        return Value(choice(scope.scalars))
    return Value(scope.element.literal(scope.random.randint(-9, 40)), 40)


# ---- Each of these gives None if it does not suit the shape.


def arithmetic(scope: Scope, shape: Shape, depth: int) -> Value | None:
    shapes = [shape, shape if scope.chance(0.7) else ()]
    operands = [expression(scope, each, depth) for each in shapes]
    scope.random.shuffle(operands)
    left, right = operands
    if left.bound * right.bound <= LIMIT**2 and scope.chance(0.2):
        return Value(f"({left.text} * {right.text})", left.bound * right.bound)
    if scope.chance(0.2):
        name = scope.random.choice(["max", "min"])
        return Value(f"{name}({left.text}, {right.text})", max(left.bound, right.bound))
    operator = scope.random.choice("+-")
    return Value(f"({left.text} {operator} {right.text})", left.bound + right.bound)


def elemental(scope: Scope, shape: Shape, depth: int) -> Value | None:
    one, other = small(scope, shape, depth), small(scope, shape if scope.chance(0.5) else (), 0)
    if scope.chance(0.5):
        return Value(f"blend({one}, {other})")
    return Value(f"merge({one}, {other}, {condition(scope, shape, 0)})")


def shifted(scope: Scope, shape: Shape, depth: int) -> Value | None:
    if not shape:
        return None
    operand = small(scope, shape, depth)
    if len(shape) == 1 and scope.chance(0.25):
        return Value(f"reversed({operand})")
    name = scope.random.choice(["cshift", "eoshift"])
    shift = scope.whole(scope.random.choice([1, 1, -1, -1, 2, -3, 0, 11]))
    return Value(f"{name}({operand}, {shift}, dim={scope.random.randint(1, len(shape))})")


def rearranged(scope: Scope, shape: Shape, depth: int) -> Value | None:
    if len(shape) < 2:
        return None
    if len(shape) == 2 and scope.chance(0.5):
        return Value(f"transpose({small(scope, shape[::-1], depth)})")
    if scope.chance(0.3):
        return Value(f"reshape({small(scope, shape[::-1], depth)}, {list(shape)})")
    at = scope.random.randrange(len(shape))
    operand = small(scope, shape[:at] + shape[at + 1 :], depth)
    return Value(f"spread({operand}, {at + 1}, {shape[at]})")


def reduced_along(scope: Scope, shape: Shape, depth: int) -> Value | None:
    if not 0 < len(shape) < 3 or 0 in shape:
        return None
    at, count = scope.random.randint(0, len(shape)), scope.random.randint(1, 4)
    if scope.chance(0.25):
        left, right = small(scope, (shape[0], count), depth), small(scope, (count, *shape[1:]), 0)
        return Value(f"matmul({left}, {right})", count * LIMIT**2)
    operand = small(scope, (*shape[:at], count, *shape[at:]), depth)
    name = scope.random.choice(["sum", "sum", "maxval", "minval"])
    return Value(f"{name}({operand}, dim={at + 1})", count * LIMIT)


def reduced(scope: Scope, shape: Shape, depth: int) -> Value | None:
    array = scope.random.choice(scope.arrays)
    inner = scope.shape_in(array, scope.random.randint(1, len(array.shape)))
    size = math.prod(inner)
    if shape or size * scope.repeats > 3000:
        return None
    operand, mask = small(scope, inner, depth), condition(scope, inner, 0)
    converted = scope.element.conversion.format
    forms = [f"sum({operand})", f"sum({operand}, mask={mask})", converted(f"count({mask})")]
    forms += [f"maxval({operand})", converted(f"sum(minloc({operand}))")] if size else []
    forms += [f"weighed({operand})"] if len(inner) == 1 else []
    if len(inner) == 1 and size < 100 and scope.chance(0.2):
        return Value(f"mod(dot_product({operand}, {small(scope, inner, 0)}), limit)")
    return Value(scope.random.choice(forms), (size + 1) * LIMIT)


FORMS: dict[Callable[[Scope, Shape, int], Value | None], int] = {
    arithmetic: 12,
    elemental: 2,
    shifted: 2,
    rearranged: 2,
    reduced_along: 1,
    reduced: 3,
}


def expression(scope: Scope, shape: Shape, depth: int) -> Value:
    if depth <= 0 or scope.chance(0.2):
        return leaf(scope, shape)
    (form,) = scope.random.choices(list(FORMS), list(FORMS.values()))
    return form(scope, shape, depth - 1) or leaf(scope, shape)
