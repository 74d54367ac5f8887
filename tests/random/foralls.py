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
