"""Random designators and values."""

from collections.abc import Callable

import procedures
from scope import BOOLEAN, REAL, SET, SHORTREAL, SMALL, WHOLE_KINDS, Dimension, Kind, Scope
from scope import WORK_LIMIT, Variable, of_kind
from wholes import Whole, binary, divided, fitted, number, plus

# ---- Designators


def name_here(scope: Scope) -> Whole:
    """An index, the variable of a loop, or a small number."""
    if scope.constants and (not scope.indices or scope.chance(0.35)):
        return scope.pick(scope.constants)
    return scope.pick(scope.indices) if scope.indices else number(scope.between(0, 3))


def crossing_subscript(scope: Scope, own: Whole, dimension: Dimension) -> Whole:
    """One that may reach another process's element."""
    shift = scope.pick([-2, -1, -1, 1, 1, 2, 3])
    forms: list[Callable[[], Whole]] = [
        lambda: plus(own, shift),
        lambda: plus(own, shift),
        lambda: plus(own, shift),
        lambda: plus(binary(number(scope.pick([2, 2, 3])), "*", own), scope.between(0, 1)),
        lambda: binary(number(own.low + own.high), "-", own),
        lambda: binary(own, scope.pick("+-"), name_here(scope)),
        lambda: binary(own, "+", scope.plan.length),
        lambda: divided(own, scope.pick(["DIV", "MOD"]), scope.between(2, 4)),
        lambda: number(scope.between(dimension.low, min(dimension.high, own.high))),
        lambda: name_here(scope),
    ]
    if scope.has("indirect", 0.4):
        return whole(scope, 0)
    for _ in range(3):  # rather one that needs no MOD, since that hides it from the analysis
        result = scope.pick(forms)()
        if result.within(dimension.low, dimension.high):
            break
    return result


def subscripts(scope: Scope, variable: Variable) -> list[str]:
    rank = len(variable.dimensions)
    own = list(scope.indices[-rank:])
    while len(own) < rank:
        own.append(scope.pick(scope.constants) if scope.constants else name_here(scope))
    if scope.chance(scope.plan.crossing / 3):
        own.reverse()
    texts = []
    for index, dimension in zip(own, variable.dimensions):
        if scope.chance(scope.plan.crossing / rank) or (variable.level > 0 and scope.chance(0.5)):
            index = crossing_subscript(scope, index, dimension)
        if dimension.varies:
            texts.append(f"{index} MOD (HIGH({variable.name}) + 1)")
        else:
            texts.append(wrapped(index, dimension).text)
    return texts


def wrapped(index: Whole, dimension: Dimension) -> Whole:
    if index.within(dimension.low, dimension.high):
        return index
    return plus(divided(index, "MOD", dimension.high - dimension.low + 1), dimension.low)


def place(scope: Scope, variable: Variable) -> str:
    inside = ", ".join(subscripts(scope, variable)) if variable.dimensions else ""
    return variable.name + (f"[{inside}]" if inside else "") + variable.suffix


# ---- Wholes


def whole_leaf(scope: Scope) -> Whole:
    variables = of_kind(scope.readable, *WHOLE_KINDS)
    if variables and scope.chance(0.7):
        variable = scope.pick(variables)
        assert variable.kind.held
        return Whole(place(scope, variable), *variable.kind.held)
    return name_here(scope) if scope.chance(0.7) else number(scope.between(-3, 9))


def whole_collective(scope: Scope, depth: int) -> Whole:
    name, op = scope.pick(["REDUCE", "SCAN"]), scope.pick(["+", "+", "+", "MIN", "MAX", "*"])
    value = number(1) if op == "+" and scope.chance(0.3) else whole(scope, depth - 1)
    if op == "*":
        value = binary(number(1), "-", binary(number(2), "*", divided(value, "MOD", 2)))
    if op != "+":
        return Whole(f"{name}({op}, {value.text})", value.low, value.high)
    value = fitted(value, -(2**40), 2**40)
    most = min(scope.work, 16 * WORK_LIMIT)
    low, high = min(value.low, most * value.low), max(value.high, most * value.high)
    return Whole(f"{name}(+, {value.text})", low, high)


def whole(scope: Scope, depth: int = 1) -> Whole:
    if depth <= 0:
        return whole_leaf(scope)
    if scope.in_lock_step and scope.has("collectives", 0.25):
        return whole_collective(scope, depth)
    if scope.has("functions", 0.25) and procedures.can_call(scope):
        assert SMALL.held
        return Whole(procedures.call(scope, is_function=True), *SMALL.held)
    left = whole(scope, depth - scope.between(1, 2))
    form = scope.between(0, 11)
    if form < 2:
        return left
    if form < 4:
        op = scope.pick(["DIV", "DIV", "MOD", "MOD", "/", "REM"])
        return divided(left, op, scope.pick([2, 2, 3, 7, 8, -3]))
    if form == 4:
        return Whole(f"ABS({left.text})", 0, max(abs(left.low), abs(left.high)))
    result = binary(left, scope.pick([*"+++--*", "MIN", "MAX"]), whole(scope, depth - 1))
    return divided(result, "DIV", 2) if scope.chance(0.3) else result


def small(scope: Scope, depth: int = 1) -> Whole:
    assert SMALL.stored
    return fitted(whole(scope, depth), *SMALL.stored)


# ---- Other values


def real(scope: Scope, kind: Kind, depth: int) -> str:
    variables = of_kind(scope.readable, kind)
    if depth <= 0:
        if variables and scope.chance(0.8):
            return place(scope, scope.pick(variables))
        return f"VAL({kind.type}, {whole_leaf(scope).text})"
    left = real(scope, kind, depth - scope.between(1, 2))
    if scope.in_lock_step and scope.has("collectives", 0.45):
        op = scope.pick(["+", "+", "+", "+", "*", "MIN", "MAX"])
        value = f"1.0 + {left} / 4096.0" if op == "*" else left
        return f"{scope.pick(['REDUCE', 'SCAN'])}({op}, {value})"
    if scope.chance(0.3):
        return f"({left} {scope.pick('*/')} {scope.pick(['0.3', '1.7', '2.0', '(-0.9)'])})"
    op, right = scope.pick([*"++--*", "MIN", "MAX"]), real(scope, kind, depth - 1)
    return f"{op}({left}, {right})" if op.isalpha() else f"({left} {op} {right})"


def set_element(scope: Scope) -> str:
    return divided(whole(scope, 0), "MOD", 32).text


def set_value(scope: Scope, depth: int) -> str:
    variables = of_kind(scope.readable, SET)
    if depth > 0:
        return f"({set_value(scope, depth - 1)} {scope.pick('+-*/')} {set_value(scope, 0)})"
    if variables and scope.chance(0.7):
        return place(scope, scope.pick(variables))
    return f"BITSET{{{set_element(scope)}, {scope.between(0, 9)}..{scope.between(0, 12)}}}"


def condition(scope: Scope, depth: int = 1) -> str:
    relation = scope.pick(["<", "<=", ">", ">=", "#", "<", ">"])
    if depth > 0 and scope.has("logic", 0.5):
        left, right = condition(scope, depth - 1), condition(scope, depth - 1)
        return f"({left}) {scope.pick(['AND', 'OR'])} {scope.pick(['', '', 'NOT '])}({right})"
    if depth > 0 and scope.in_lock_step and scope.has("collectives", 0.15):
        name = scope.pick(["REDUCE", "SCAN"])
        return f"{name}({scope.pick(['AND', 'OR'])}, {condition(scope, 0)})"
    if (flags := of_kind(scope.readable, BOOLEAN)) and scope.chance(0.5):
        return place(scope, scope.pick(flags))
    if of_kind(scope.readable, SET) and scope.chance(0.4):
        return f"{set_element(scope)} IN {set_value(scope, 0)}"
    if (reals := of_kind(scope.readable, REAL, SHORTREAL)) and scope.chance(0.4):
        kind = scope.pick(reals).kind
        return f"{real(scope, kind, 0)} {relation} {real(scope, kind, 0)}"
    form = scope.between(0, 3)
    if form == 0:
        return f"ODD({whole(scope, scope.between(0, 1)).text})"
    if form == 1:
        return f"{whole(scope, 0)} MOD {scope.between(2, 5)} {scope.pick('=#')} 0"
    other = number(scope.between(0, 120)) if form == 2 else whole(scope, 0)
    return f"{whole(scope, 1).text} {relation} {other}"


def value(scope: Scope, kind: Kind) -> str:
    depth = scope.pick([0, 1, 1, 1, 2])
    if kind.stored:
        return fitted(whole(scope, depth), *kind.stored).text
    if kind in (REAL, SHORTREAL):
        return real(scope, kind, depth)
    if kind == BOOLEAN:
        return condition(scope)
    if kind == SET:
        return set_value(scope, depth)
    return place(scope, scope.pick(of_kind(scope.readable, kind)))
