"""Random statements, other than FORALL. A maker gives None where its statement cannot stand."""

from collections.abc import Callable
from dataclasses import replace

import expressions
import foralls
import procedures
from program import Statement
from scope import BYTE, COUNTER, LINK, PAIR, REAL, SET, SMALL, Dimension, Scope, Variable, of_kind
from wholes import Whole, binary, divided, fitted, number, plus

Maker = Callable[[Scope], Statement | None]


def with_privates(scope: Scope) -> Scope:
    """Declares variables in the scope's own section."""
    variables = []
    for _ in range(scope.between(1, 2) if scope.has("privates") else 0):
        kind = scope.pick([SMALL, SMALL, SMALL, PAIR, *(v.kind for v in scope.readable[:4])])
        kind = SMALL if kind == LINK else kind
        dimensions: tuple[Dimension, ...] = ()
        type_name = kind.type
        if scope.has("private arrays", 0.6):
            varies = scope.chance(0.4)
            dimensions = (Dimension(0, 0 if varies else scope.between(1, 5), varies),)
            high = f"{expressions.name_here(scope)} MOD 4" if varies else dimensions[0].high
            type_name = f"ARRAY [0..{high}] OF {type_name}"
        variables.append(Variable(scope.declare("t", type_name), kind, dimensions, "", scope.level))
    return scope.adding(variables)


def body_with_privates(outer: Scope, most: int = 2) -> list[Statement]:
    """Often the private variables are set first and stored last, so that their values matter."""
    scope = with_privates(outer)
    privates = scope.writable[len(outer.writable) :]
    if not privates:
        return body(scope, most)
    private = scope.pick(privates)
    first = store(scope, private, lambda: expressions.value(scope, private.kind))
    lines = [first][: scope.chance(0.7)] + body(scope, most)
    if (targets := of_kind(outer.writable, private.kind)) and scope.chance(0.8):
        lines.append(store(scope, scope.pick(targets), lambda: expressions.place(scope, private)))
    return lines


# ---- Simple statements


def store(scope: Scope, target: Variable, value: Callable[[], str]) -> Statement:
    statement = Statement(f"{expressions.place(scope, target)} := {value()}")
    is_plain = not target.dimensions and not target.suffix
    if is_plain and target.level < scope.level and not scope.is_guarded:  # the classic slip
        return Statement(f"IF {expressions.condition(scope, 0)} THEN {statement.parts[0]} END")
    return statement


def assignment(scope: Scope) -> Statement | None:
    if not scope.writable:
        return None
    target = scope.pick(scope.writable)
    return store(scope, target, lambda: expressions.value(scope, target.kind))


def row_assignment(scope: Scope) -> Statement | None:
    matrices = [v for v in scope.writable if len(v.dimensions) == 2 and not v.suffix]
    if not matrices or not scope.affords(10):
        return None
    matrix = scope.pick(matrices)
    rows = replace(matrix, dimensions=matrix.dimensions[:1])
    return Statement(f"{expressions.place(scope, rows)} := {expressions.place(scope, rows)}")


def combination(scope: Scope) -> Statement | None:
    targets = of_kind(scope.combinable, COUNTER, SET)
    if not targets:
        return None
    target = scope.pick(targets)
    place = expressions.place(scope, target)
    if target.kind == SET:
        name = "INCL" if scope.is_async else scope.pick(["INCL", "INCL", "EXCL"])
        return Statement(f"{name}({place}, {expressions.set_element(scope)})")
    amount = f", {fitted(expressions.whole(scope), -9, 9).text}" if scope.chance(0.6) else ""
    return Statement(f"{scope.pick(['INC', 'INC', 'DEC'])}({place}{amount})")


def output(scope: Scope) -> Statement | None:
    if scope.is_async or not scope.affords(10):
        return None
    if scope.chance(0.3):
        return Statement(scope.pick(['Write("x")', 'Write(".")', "WriteLn"]))
    return Statement(f"WriteInt({expressions.whole(scope).text}, {scope.between(1, 5)})")


def procedure_call(scope: Scope) -> Statement | None:
    return Statement(procedures.call(scope)) if procedures.can_call(scope) else None


def jump(scope: Scope) -> Statement | None:
    if scope.can_exit and scope.chance(0.7):
        word = "EXIT"
    elif scope.returns:
        word = f"RETURN {expressions.small(scope).text}" if scope.returns == "value" else "RETURN"
    else:
        return None
    return Statement(f"IF {expressions.condition(scope)} THEN {word} END")


# ---- Operations that fail in some processes


def risky_store(scope: Scope, is_masked: bool) -> Statement | None:
    targets = of_kind(scope.writable, SMALL)
    if not targets or not scope.indices:
        return None
    index = scope.pick(scope.indices)
    bad = number(scope.pick([index.low, index.high, scope.between(index.low, index.high)]))
    gap = binary(index, "-", bad)  # zero in the process that fails
    is_bad = f"(1 - MIN(ABS({gap.text}), 1))"
    value = expressions.small(scope, 0)
    values = [f"{value} DIV {gap}", f"({is_bad} * MAX(LONGINT) + 1 + ABS({value})) MOD 999"]
    for array in of_kind(scope.readable, SMALL):
        if len(array.dimensions) == 1 and not array.dimensions[0].varies:
            values.append(f"{array.name}[{array.dimensions[0].high} + {is_bad}]{array.suffix}")
    target, text = scope.pick(targets), scope.pick(values)
    if (bytes_ := of_kind(scope.writable, BYTE)) and scope.chance(0.5):
        target, text = scope.pick(bytes_), f"200 + {is_bad}"
    risky = f"{expressions.place(scope, target)} := {text}"
    if is_masked:
        return Statement(f"IF {index} # {bad} THEN {risky} END")
    if scope.chance(0.15):
        return Statement(f"CASE {is_bad} OF 0 : END")
    return Statement(f"IF {index} >= {number(index.low)} THEN {risky} END")


def masked_risk(scope: Scope) -> Statement | None:
    return risky_store(scope, is_masked=True)


def fault(scope: Scope) -> Statement | None:
    """At most one to a program, so that all ways of running it must name the same line."""
    statement = risky_store(scope, is_masked=False)
    if statement:
        scope.plan.features.remove("fault")
    return statement


# ---- Branches


def branch(scope: Scope) -> Statement:
    then = otherwise = scope.guarded()
    if scope.indices and scope.chance(0.4):
        index = scope.pick(scope.indices)
        limit = scope.pick([index.low + 1, index.high, scope.between(index.low, index.high)])
        below = then.narrowed(index, index.low, limit - 1)
        above = then.narrowed(index, limit, index.high)
        test, then, otherwise = scope.pick([("<", below, above), (">=", above, below)])
        test = f"{index} {test} {number(limit)}"
    elif scope.chance(0.15):  # the same for the whole group
        test = f"{scope.pick([*scope.constants, scope.plan.length])} MOD 2 = {scope.between(0, 1)}"
    else:
        test = expressions.condition(scope)
    parts: list[str | list[Statement]] = [f"IF {test} THEN", body(then)]
    if scope.chance(0.15):
        parts += [f"ELSIF {expressions.condition(otherwise)} THEN", body(otherwise)]
    if scope.chance(0.5):
        parts += ["ELSE", body(otherwise)]
    return Statement(*parts, "END")


def case(scope: Scope) -> Statement:
    labels = scope.pick([["0", "1", "2..3"], ["3", "0, 2", "1"], ["2", "0"], ["1..2"]])
    parts: list[str | list[Statement]] = [f"CASE {expressions.whole(scope)} MOD 4 OF"]
    for at, label in enumerate(labels):
        parts += [f"{'|' if at else ' '} {label} :", body(scope.guarded(), 1)]
    if len(labels) < 3:
        parts += ["ELSE", body(scope.guarded(), 1)]
    return Statement(*parts, "END")


# ---- Loops


def trip_count(scope: Scope) -> Whole:
    """The same in all processes, or not."""
    if scope.chance(0.45):
        return scope.pick([number(scope.between(0, 4)), divided(scope.plan.length, "MOD", 5)])
    return divided(expressions.whole(scope, 0), "MOD", scope.between(2, 5))


def for_loop(scope: Scope) -> Statement | None:
    first, last = number(scope.between(0, 1)), trip_count(scope)
    if scope.chance(0.25):
        last = scope.pick([plus(scope.plan.side, -1), expressions.name_here(scope)])
    elif scope.chance(0.15):
        first = expressions.name_here(scope)
        last = binary(first, "+", last)
    times = last.high - first.low + 1
    if not scope.affords(times):
        return None
    is_shared = not scope.in_procedure and scope.chance(0.5)
    name = scope.declare("k", "INTEGER", scope.plan.program.data if is_shared else None)
    step = scope.pick(["", "", "", " BY 2", " BY -1"])
    bounds = f"{last.text} TO {first.text}" if "-" in step else f"{first.text} TO {last.text}"
    inner = scope.guarded(times, Whole(name, first.low, max(first.low, last.high)))
    return Statement(f"FOR {name} := {bounds}{step} DO", body(inner), "END")


def counted_loop(scope: Scope) -> Statement | None:
    """A WHILE, REPEAT or LOOP, which a private counter ends at the latest."""
    if not scope.affords(5):
        return None
    name = scope.declare("c", "INTEGER")
    inner = scope.guarded(5, Whole(name, 0, 5))
    goes_on = f"{name} < {trip_count(scope)}"
    if scope.chance(0.4):
        goes_on = f"({name} < 4) AND ({expressions.condition(inner)})"
    start, count = f"{name} := 0;", scope.pick([f"  INC({name})", f"  {name} := {name} + 1"])
    form = scope.between(0, 3)
    if form < 2:
        return Statement(start, f"WHILE {goes_on} DO", body(inner), count, "END")
    if form == 2:
        return Statement(start, "REPEAT", body(inner), count, f"UNTIL NOT ({goes_on})")
    inner = replace(inner, can_exit=True)
    leave = f"  IF NOT ({goes_on}) THEN EXIT END;"
    return Statement(start, "LOOP", body(inner, 1), leave, body(inner), count, "END")


def inner_sum(scope: Scope) -> Statement | None:
    """The loop of a matrix product."""
    targets = of_kind(scope.writable, SMALL, REAL)
    side = scope.plan.side
    if not targets or not scope.affords(side.high // 4):
        return None
    target = scope.pick(targets)
    total = scope.declare("s", "REAL" if target.kind == REAL else "LONGINT")
    k = Whole(scope.declare("k", "INTEGER"), 0, max(side.high - 1, 0))
    row = replace(scope, indices=(*scope.indices[-2:][:1], k))
    column = replace(scope, indices=(k, *scope.indices[-1:]))
    if target.kind == REAL:
        term, result = " * ".join(expressions.real(s, REAL, 0) for s in (row, column)), total
    else:
        term = " * ".join(str(expressions.small(s, 0)) for s in (row, column))
        result = f"{total} MOD 997"
    return Statement(
        f"{total} := 0;",
        f"FOR {k} := 0 TO {plus(side, -1).text} DO {total} := {total} + {term} END;",
        *store(scope, target, lambda: result).parts,
    )


# ---- Lists


def makers() -> list[tuple[str, float, bool, Maker]]:
    """Each with the feature that it needs, its weight, and whether it holds other statements."""
    return [
        ("always", 6, False, assignment),
        ("always", 0.3, False, row_assignment),
        ("always", 3, False, combination),
        ("always", 1.2, False, jump),
        ("output", 2, False, output),
        ("masks", 2, False, masked_risk),
        ("fault", 6, False, fault),
        ("sums", 3, False, inner_sum),
        ("branches", 3, True, branch),
        ("case", 2, True, case),
        ("for", 2.5, True, for_loop),
        ("while", 2.5, True, counted_loop),
        ("calls", 3, True, procedure_call),
        ("procedure variables", 2, True, procedures.call_of_variable),
        ("nesting", 4, True, foralls.synchronous),
        ("parallel", 2.5, True, foralls.asynchronous),
    ]


def statement(scope: Scope) -> Statement | None:
    scope.plan.statements_left -= 1
    choices = [
        (weight, maker)
        for feature, weight, is_compound, maker in makers()
        if scope.has(feature) and (not is_compound or scope.plan.statements_left >= 0)
    ]
    weights = [weight for weight, _ in choices]
    for _, maker in scope.plan.random.choices(choices, weights, k=8):
        if made := maker(scope):
            return made
    return None


def body(scope: Scope, most: int = 2) -> list[Statement]:
    count = scope.between(1, most) if scope.plan.statements_left > 0 else 1
    return [made for _ in range(count) if (made := statement(scope))]
