"""Random FORALLs. Those IN PARALLEL are free of races, so every program has one result."""

import math
from dataclasses import replace

import expressions
import statements
from program import Section, Statement
from scope import COUNTER, LINK, REAL, SET, SHORTREAL, SMALL, Scope, Variable, of_kind
from wholes import Whole, divided, fitted, number, plus


def bounds(scope: Scope, is_one_of_several: bool) -> tuple[Whole, Whole]:
    plan = scope.plan
    if scope.indices and scope.chance(0.45):  # ragged
        outer = scope.pick(scope.indices)
        return scope.pick(
            [
                (number(0), outer),
                (plus(outer, 1), plus(plan.side, -1)),
                (outer, plus(outer, 1)),
                (number(1), divided(expressions.whole(scope, 0), "MOD", 4)),
            ]
        )
    if scope.constants and scope.chance(0.3):  # as in an elimination
        return plus(scope.pick(scope.constants), 1), plus(plan.side, -1)
    is_flat = not scope.indices and not is_one_of_several and not scope.has("matrices", 0.8)
    size = plan.length if is_flat else plan.side
    low, shorter = scope.pick([(0, 1), (0, 1), (0, 1), (1, 2), (1, 1), (0, 2), (1, 0)])
    return number(low), plus(size, -shorter)


def start(scope: Scope, mode: str) -> tuple[str, Scope] | None:
    """A FORALL's heading, and the scope in it before its own variables."""
    rank = 2 if scope.has("matrices", 0.4) and scope.level == 0 else 1
    rank += scope.has("nesting", 0.08)
    ranges = [bounds(scope, rank > 1) for _ in range(rank)]
    count = math.prod(max(high.high - low.low + 1, 1) for low, high in ranges)
    if not scope.affords(count):
        return None
    indices = [
        Whole(scope.plan.new_name("i"), low.low, max(low.low, high.high)) for low, high in ranges
    ]
    texts = [f"{i} : [{low.text}..{high.text}]" for i, (low, high) in zip(indices, ranges)]
    inner = replace(
        scope,
        section=Section(then="BEGIN"),
        indices=(*scope.indices, *indices),
        level=scope.level + 1,
        work=scope.work * count,
        in_lock_step=mode == "SYNC",
        is_guarded=False,
        can_exit=False,
        returns="",
    )
    return f"FORALL {', '.join(texts)} IN {mode}", inner


def reduction(scope: Scope) -> list[Statement]:
    """The idiom that stores a REDUCE to a variable of the parent."""
    targets = [
        variable
        for variable in of_kind(scope.writable, SMALL, REAL, SHORTREAL)
        if not variable.dimensions and variable.level == scope.level - 1
    ]
    if not targets or not scope.has("collectives", 0.6):
        return []
    target = scope.pick(targets)
    if target.kind == SMALL:
        value = f"REDUCE(+, {expressions.small(scope).text}) MOD 997"
    else:
        value = f"REDUCE(+, {expressions.real(scope, target.kind, 1)})"
    return [Statement(f"{target.name}{target.suffix} := {value}")]


def synchronous(scope: Scope) -> Statement | None:
    started = start(scope, "SYNC")
    if not started:
        return None
    heading, inner = started
    if len(inner.indices) == 1 and scope.has("matrices", 0.6) and (nested := synchronous(inner)):
        return Statement(heading, inner.section, [nested], "END")
    body = statements.body_with_privates(inner, 3 if scope.level else 4) + reduction(inner)
    return Statement(heading, inner.section, body, "END")


# ---- IN PARALLEL


def own_part(outer: Scope, inner: Scope, variable: Variable) -> Variable | None:
    """The element or row of an array that no other process of this step has, if there is one."""
    if variable.level == outer.level > 0:
        indices = inner.indices[len(outer.indices) :]
    elif not outer.in_procedure and not outer.is_async:
        indices = inner.indices
    else:
        return None
    dimensions = variable.dimensions
    if "^" in variable.suffix or variable.kind == LINK or len(indices) > len(dimensions):
        return None
    if any(d.varies or not i.within(d.low, d.high) for i, d in zip(indices, dimensions)):
        return None
    name = f"{variable.name}[{', '.join(index.text for index in indices)}]"
    return replace(variable, name=name, dimensions=dimensions[len(indices) :], level=inner.level)


def critical_section(scope: Scope, counters: list[Variable]) -> list[Statement]:
    counter = expressions.place(scope, scope.pick(counters))
    lock = scope.declare("lock", "SEMAPHORE", scope.plan.program.data)
    scope.plan.program.data.declarations[-1].fill = f"SIGNAL({lock})"
    amount = fitted(expressions.whole(scope, 0), -9, 9)
    return [Statement(f"WAIT({lock}); {counter} := {counter} + {amount}; SIGNAL({lock})")]


def asynchronous(scope: Scope) -> Statement | None:
    """A process stores only to its own parts and combines; it reads what nobody changes."""
    started = start(scope, "PARALLEL")
    if not started:
        return None
    heading, inner = started
    owned = {
        variable.name: part
        for variable in scope.writable
        if scope.chance(0.6) and (part := own_part(scope, inner, variable))
    }
    shared = [v for v in of_kind(scope.combinable, COUNTER, SET) if v.name not in owned]
    changed = {*owned, *(variable.name for variable in shared)}
    counters = of_kind(shared, COUNTER)
    locks = bool(counters) and not scope.in_procedure and not scope.is_async and scope.chance(0.3)
    inner = replace(
        inner,
        readable=(*(v for v in scope.readable if v.name not in changed), *owned.values()),
        writable=tuple(owned.values()),
        combinable=() if locks else tuple(shared),
        is_async=True,
    )
    if not inner.writable and not shared:
        return None
    body = statements.body_with_privates(inner)
    body += critical_section(inner, counters) if locks else []
    return Statement(heading, inner.section, body, "END")


# ---- The shapes that a compiler has special ways for


def neighbours(scope: Scope, arrays: list[Variable], indices: list[Whole], reach: int) -> list[str]:
    def neighbour() -> str:
        shifts = [scope.between(-reach, reach) if scope.chance(0.7) else 0 for _ in indices]
        inside = ", ".join(plus(index, shift).text for index, shift in zip(indices, shifts))
        return f"{scope.pick(arrays).name}[{inside}]"

    return [neighbour() for _ in range(scope.between(1, 5))]


def stencil(scope: Scope) -> Statement | None:
    """A time loop around sweeps that average neighbours, in place or between arrays."""
    arrays = [v for v in of_kind(scope.writable, SMALL, REAL) if v.dimensions and not v.suffix]
    if not arrays:
        return None
    first = scope.pick(arrays)
    arrays = [v for v in arrays if (v.kind, v.dimensions) == (first.kind, first.dimensions)]
    reach = scope.pick([1, 1, 2])
    indices = [Whole(scope.plan.new_name("i"), 0, 0) for _ in first.dimensions]
    ranges = [
        f"{index} : [{dimension.low + reach}..{dimension.high - reach}]"
        for index, dimension in zip(indices, first.dimensions)
    ]

    def update() -> Statement:
        terms = neighbours(scope, arrays, indices, reach)
        mean = f"* {1 / len(terms):.2f}" if first.kind == REAL else f"DIV {len(terms)}"
        target = f"{scope.pick(arrays).name}[{', '.join(map(str, indices))}]"
        return Statement(f"{target} := ({' + '.join(terms)}) {mean}")

    def sweep(body: list[Statement]) -> Statement:
        for heading in reversed(ranges) if scope.chance(0.5) else [", ".join(ranges)]:
            body = [Statement(f"FORALL {heading} IN SYNC", body, "END")]
        return body[0]

    steps = scope.pick([1, 2, 3, 5, 9, 17])
    time = f"FOR {scope.declare('k', 'INTEGER')} := 1 TO {steps} DO"
    updates = [update() for _ in range(scope.between(1, 2))]
    if scope.chance(0.25):
        return sweep([Statement(time, updates, "END")])
    sweeps = [sweep([each]) for each in updates] if scope.chance(0.5) else [sweep(updates)]
    if scope.chance(0.2):
        sweeps += statements.body(scope.guarded(steps), 1)
    return Statement(time, sweeps, "END")


def doubling(scope: Scope) -> Statement | None:
    """The loop of prefix sums, whose stride doubles."""
    length = scope.plan.length
    vectors = [v for v in of_kind(scope.writable, SMALL) if len(v.dimensions) == 1]
    vectors = [v for v in vectors if v.dimensions[0].high >= length.high - 1]
    if not vectors:
        return None
    vector, i, section = scope.pick(vectors), scope.plan.new_name("i"), Section(then="BEGIN")
    is_private = scope.chance(0.5)
    s = scope.declare("s", "INTEGER", section if is_private else None)
    prefix, postfix = (f"{i} >= {s}", f"{i} - {s}"), (f"{i} + {s} < {length}", f"{i} + {s}")
    test, other = scope.pick([prefix, postfix])
    own, other = (f"{vector.name}[{index}]{vector.suffix}" for index in (i, other))
    step = [Statement(f"IF {test} THEN {own} := ({own} + {other}) MOD 997 END")]

    def forall(body: list[Statement]) -> Statement:
        return Statement(f"FORALL {i} : [0..{plus(length, -1).text}] IN SYNC", section, body, "END")

    def loop(body: list[Statement]) -> Statement:
        return Statement(f"{s} := 1;", f"WHILE {s} < {length} DO", body, f"  {s} := 2 * {s}", "END")

    return forall([loop(step)]) if is_private else loop([forall(step)])
