"""Random variants of the textbook shapes that an optimiser has special ways for.

Each has arrays of its own, with sizes that leave odd remainders in tiles and vectors.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from data import add_variable, size
from program import Procedure, Section, Statement
from scope import BOOLEAN, CARDINAL, COUNTER, EDGE, LONG, REAL, SHORTREAL, SMALL
from scope import Dimension, Kind, Scope, Variable
from wholes import Whole, number, plus

SIDES = {  # by the number of dimensions
    1: [1, 2, 3, 7, 16, 17, 33, 63, 100, 129, 257, 1031, 2050],
    2: [1, 2, 3, 5, 8, 9, 13, 17, 19, 32, 35, 41],
    3: [1, 3, 4, 5, 7, 9, 11, 18],
}
PIVOTED_SIDES = [1, 2, 3, 5, 8, 13, 19, 33, 38, 41, 50]  # the last few need a second block
CUBIC_SIDES = [1, 2, 3, 4, 5, 7, 8, 9, 13, 17, 19, 25, 33]
POINT_LIMIT = 30_000  # updates in one stencil


@dataclass(frozen=True)
class Axis:
    low: int
    length: Whole

    def last(self, less: int = 0) -> str:
        return plus(self.length, self.low - 1 - less).text

    def range(self, margin: int = 0) -> str:
        return f"[{self.low + margin}..{self.last(margin)}]"


@dataclass
class Kernel:
    scope: Scope
    is_open: bool  # it is a procedure, and its arrays are open parameters of the same names
    arrays: list[Variable] = field(default_factory=list)

    def axis(self, lengths: Sequence[int]) -> Axis:
        plan = self.scope.plan
        low = 0 if self.is_open else self.scope.pick([0, 0, 1, -2])
        return Axis(low, size(plan.random, plan.program, self.scope.pick(lengths)))

    def array(self, kind: Kind, *axes: Axis) -> str:
        shape = tuple(Dimension(axis.low, axis.low + axis.length.high - 1) for axis in axes)
        self.arrays.append(add_variable(self.scope.plan, kind, shape))
        return self.arrays[-1].name

    def indices(self, count: int) -> list[str]:
        return [self.scope.plan.new_name("i") for _ in range(count)]

    def forall(
        self, ranges: dict[str, str], *lines: str, private: str = "", mode: str = "SYNC"
    ) -> Statement:
        """One FORALL with all the indices, or a nest of them."""
        headings = [f"{index} : {values}" for index, values in ranges.items()]
        if self.scope.chance(0.5) or any("REDUCE" in line for line in lines):
            headings = [", ".join(headings)]
        body = [Statement(line) for line in lines]
        for heading in reversed(headings):
            body = [Statement(f"FORALL {heading} IN {mode}{private}", body, "END")]
            private = ""
        return body[0]

    def loop(self, first: str, last: str, body: Callable[[str], list[Statement]]) -> Statement:
        k = self.scope.declare("k", "INTEGER")
        return Statement(f"FOR {k} := {first} TO {last} DO", body(k), "END")


def at(array: str, *subscripts: str) -> str:
    return f"{array}[{', '.join(subscripts)}]"


def mean(scope: Scope, kind: Kind, terms: list[str]) -> str:
    if len(terms) == 2 and scope.chance(0.2):
        return f"{scope.pick(['MIN', 'MAX'])}({terms[0]}, {terms[1]})"
    if kind.stored:
        return f"({' + '.join(terms)}) DIV {len(terms)}"
    if scope.chance(0.3):
        return f"{terms[0]} + 0.1 * ({' - '.join(terms)})"
    return f"({' + '.join(terms)}) {scope.pick([f'* {1 / len(terms):.2f}', f'/ {len(terms)}.0'])}"


def stencil(kernel: Kernel) -> list[Statement]:
    """Sweeps over neighbours, in place or between arrays, mostly in a time loop."""
    scope = kernel.scope
    rank = scope.pick([1, 1, 2, 2, 2, 3])
    kind = scope.pick([REAL, REAL, REAL, SMALL, EDGE, SHORTREAL])
    axes = [kernel.axis(SIDES[rank]) for _ in range(rank)]
    arrays = [kernel.array(kind, *axes) for _ in range(scope.pick([1, 1, 2, 2, 3]))]
    indices, reach = kernel.indices(rank), scope.pick([1, 1, 1, 2, 3])
    border = scope.pick(["inner", "inner", "inner", "guard", "clamp", "wrap"])

    def subscript(index: str, axis: Axis) -> str:
        shift = scope.between(-reach, reach) if scope.chance(0.7) else 0
        moved = plus(Whole(index, 0, 0), shift)
        if border == "clamp" and shift < 0:
            return f"MAX({moved.text}, {axis.low})"
        if border == "clamp" and shift > 0:
            return f"MIN({moved.text}, {axis.last()})"
        if border == "wrap" and shift:
            ring = f"{plus(moved, -axis.low)} MOD {axis.length}"
            return plus(Whole(ring, 0, 0), axis.low).text
        return moved.text

    def neighbours(sources: list[str]) -> str:
        count = scope.between(1, 2 * rank + 2)
        terms = [at(scope.pick(sources), *map(subscript, indices, axes)) for _ in range(count)]
        return mean(scope, kind, terms)

    def sweep(*lines: str) -> Statement:
        if border == "guard":
            tests = [
                f"({i} >= {axis.low + reach}) AND ({i} <= {axis.last(reach)})"
                for i, axis in zip(indices, axes)
            ]
            lines = (f"IF {' AND '.join(tests)} THEN {'; '.join(lines)} END",)
        margin = reach + scope.chance(0.1) if border == "inner" else 0
        return kernel.forall({i: axis.range(margin) for i, axis in zip(indices, axes)}, *lines)

    old, new = (at(array, *indices) for array in (arrays[0], arrays[-1]))
    if len(arrays) > 1 and scope.chance(0.5):  # two grids
        lines = [f"{new} := {neighbours(arrays[:-1])}"]
        if kind == REAL and scope.chance(0.4):
            residual = add_variable(scope.plan, REAL, ())
            kernel.arrays.append(residual)
            lines.append(f"{residual.name} := REDUCE(MAX, ABS({new} - {old}))")
        lines.append(f"{old} := {new if scope.chance(0.6) else neighbours(arrays[-1:])}")
    else:
        targets = [scope.pick(arrays) for _ in range(scope.between(1, len(arrays)))]
        lines = [f"{at(target, *indices)} := {neighbours(arrays)}" for target in targets]
    sweeps = [sweep(line) for line in lines] if scope.chance(0.6) else [sweep(*lines)]
    if scope.chance(0.15):
        return sweeps
    points = math.prod(axis.length.high for axis in axes) * len(lines) * scope.work
    steps = min(scope.pick([0, 1, 2, 3, 5, 8, 9, 17, 33]), max(POINT_LIMIT // points, 2))
    last = size(scope.plan.random, scope.plan.program, steps)
    return [kernel.loop("1", last.text, lambda _: sweeps)]


def automaton(kernel: Kernel) -> list[Statement]:
    """Rules that keep whole cells small, on cells that mostly start so."""
    scope = kernel.scope
    rank = scope.pick([1, 2, 2, 2, 3])
    axes, indices = [kernel.axis(SIDES[rank]) for _ in range(rank)], kernel.indices(rank)
    kind, wraps = scope.pick([SMALL, SMALL, SMALL, LONG, CARDINAL]), scope.chance(0.3)
    cells, other = kernel.array(kind, *axes), kernel.array(kind, *axes)
    own, states = at(cells, *indices), scope.pick([2, 2, 4, 7, 200, 257])

    def subscript(index: str, axis: Axis) -> str:
        moved = plus(Whole(index, 0, 0), scope.between(-1, 1))
        ring = Whole(f"{plus(moved, -axis.low)} MOD {axis.length}", 0, 0)
        return (plus(ring, axis.low) if wraps else moved).text

    terms = [at(cells, *map(subscript, indices, axes)) for _ in range(scope.between(2, 8))]
    total, new = " + ".join(terms), scope.pick([own, own, at(other, *indices)])
    rules = [
        f"n := {total}; {new} := ORD((n = 3) OR (n = 2) AND ({own} = 1))",
        f"n := {total}; IF n = 3 THEN {new} := 1 ELSIF n # 2 THEN {new} := 0 END",
        f"n := {terms[0]}; INC(n, {terms[1]}); {new} := (n - 3 * {own}) MOD {states}",
        "; ".join([*(f"IF {term} > 0 THEN INC(n) END" for term in terms), f"{new} := n DIV 2"]),
        f"{new} := ({total}) MOD {states}",
        f"{new} := ({total}) DIV {len(terms)}",
        f"{new} := {own} MOD 4 + {terms[0]} DIV 4 + {terms[1]} DIV 4",
        f"{new} := MIN(MAX({terms[0]}, {terms[1]}) + 1, {states - 1})",
    ]
    inner = {i: axis.range(0 if wraps else 1) for i, axis in zip(indices, axes)}
    count = "INTEGER" if kind == SMALL else "LONGINT"
    sweeps = [kernel.forall(inner, scope.pick(rules), private=f" VAR n : {count}; BEGIN")]
    if new != own:
        sweeps.append(kernel.forall(inner, f"{own} := {new}"))
    whole = {i: axis.range() for i, axis in zip(indices, axes)}
    start = kernel.forall(whole, f"{own} := {own} MOD {scope.pick([2, states, states, 300])}")
    points = math.prod(axis.length.high for axis in axes) * scope.work
    steps = min(scope.pick([1, 2, 5, 9, 17]), max(POINT_LIMIT // points, 2))
    return [start, kernel.loop("1", str(steps), lambda _: sweeps)]


def pivoting(kernel: Kernel) -> list[Statement]:
    """Floyd-Warshall and elimination: each step uses row k and column k."""
    scope = kernel.scope
    axis, kind = kernel.axis(PIVOTED_SIDES), scope.pick([REAL, REAL, SMALL, SMALL, EDGE, BOOLEAN])
    a, (i, j) = kernel.array(kind, axis, axis), kernel.indices(2)
    everywhere = {i: axis.range(), j: axis.range()}

    def paths(k: str) -> list[Statement]:
        own, left, above = at(a, i, j), at(a, i, k), at(a, k, j)
        if kind == BOOLEAN:
            return [kernel.forall(everywhere, f"{own} := {own} OR {left} AND {above}")]
        via = f"{left} + {above}" if kind == REAL else f"ABS({left}) + ABS({above})"
        lines = [f"{own} := MIN({own}, {via})", f"{own} := MAX({own}, MIN({left}, {above}))"]
        lines.append(f"IF {via} < {own} THEN {own} := {via} END")
        if scope.chance(0.3):
            last = at(kernel.array(SMALL, axis, axis), i, j)
            lines = [f"IF {via} < {own} THEN {own} := {via}; {last} := {k} END"]
        return [kernel.forall(everywhere, scope.pick(lines))]

    def elimination(k: str) -> list[Statement]:
        own, left, above, pivot = at(a, i, j), at(a, i, k), at(a, k, j), at(a, k, k)
        below, onwards = f"[{k} + 1..{axis.last()}]", f"[{k}..{axis.last()}]"
        update = f"{own} := {own} - {left} * {above}"
        line = f"{own} := {own} - {left} / {pivot} * {above}"
        form, columns = scope.between(0, 5), scope.pick([below, below, onwards, axis.range()])
        if form < 2:
            index, scaled = [(i, left), (j, above)][form]
            scaling = kernel.forall({index: below}, f"{scaled} := {scaled} / {pivot}")
            return [scaling, kernel.forall({i: below, j: below}, update)]
        if form == 2:
            return [kernel.forall({i: axis.range(), j: columns}, f"IF {i} # {k} THEN {line} END")]
        if form == 3:
            rows = scope.pick([below, f"[{axis.low}..{k} - 1]"])
            return [kernel.forall({i: rows, j: columns}, line)]
        b = kernel.array(REAL, axis)
        lines = [f"f := {left} / {pivot}", f"{at(b, i)} := {at(b, i)} - f * {at(b, k)}"]
        sweep = f"FORALL {j} : {columns} IN SYNC {own} := {own} - f * {above} END"
        lines.append(sweep if form == 4 else f"IF f > -0.5 THEN {sweep} END")
        return [kernel.forall({i: below}, *lines, private=" VAR f : REAL; BEGIN")]

    step = elimination if kind == REAL and scope.chance(0.8) else paths
    return [kernel.loop(str(axis.low), axis.last(scope.between(0, 1)), step)]


def product(kernel: Kernel) -> list[Statement]:
    scope = kernel.scope
    rows, inner, columns = (kernel.axis(CUBIC_SIDES) for _ in range(3))
    kind, (i, j, k) = scope.pick([REAL, REAL, SHORTREAL, SMALL, SMALL]), kernel.indices(3)
    if is_square := scope.chance(0.3):
        inner = columns = rows = kernel.axis(CUBIC_SIDES[:-2])
    a = kernel.array(kind, rows, inner)
    b = at(kernel.array(kind, inner, columns), k, j)
    if scope.chance(0.3):
        b = at(kernel.array(kind, columns, inner), j, k)
    c = at(a if is_square and scope.chance(0.5) else kernel.array(kind, rows, columns), i, j)
    grid, left = {i: rows.range(), j: columns.range()}, at(a, i, k)
    term = scope.pick([f"{left} * {b}"] * 3 + [f"ABS({left} - {b})"])
    cut = " MOD 997" if kind == SMALL else ""
    last = f"MIN({i}, {inner.last()})" if scope.chance(0.15) else inner.last()
    loop, private = f"FOR {k} := {inner.low} TO {last} DO", f" VAR {k} : INTEGER;"
    form = scope.between(0, 5)
    if form == 0:
        line = f"{loop} {c} := ({c} + {term}){cut} END"
        return [kernel.forall(grid, line, private=f"{private} BEGIN")]
    if form <= 2:
        total = f"REDUCE({scope.pick(['+', '+', '+', 'MIN', 'MAX'])}, {term})"
        line = f"FORALL {k} : {inner.range()} IN SYNC {c} := {total}{cut} END"
        return [kernel.forall(grid, line)]
    adds = [f"sum := sum {sign} {term}" for sign in "+++-"] + [f"sum := MIN(sum, {left} + {b})"]
    adds.append(f"IF {left} < {b} THEN sum := sum + {term} ELSE sum := sum - {b} END")
    lines = [f"sum := {scope.pick(['0', c])}", f"{loop} {scope.pick(adds)} END", f"{c} := sum{cut}"]
    mode = "SYNC" if is_square or kernel.is_open else scope.pick(["SYNC", "PARALLEL"])
    total = "LONGINT" if kind == SMALL and scope.chance(0.3) else kind.type
    return [kernel.forall(grid, *lines, private=f"{private} sum : {total}; BEGIN", mode=mode)]


def divergent(kernel: Kernel) -> list[Statement]:
    """Each process iterates on private values for as long as it needs."""
    scope = kernel.scope
    rank = scope.between(1, 2)
    axes, indices = [kernel.axis(SIDES[rank][:-2]) for _ in range(rank)], kernel.indices(rank)
    counts, seed = (at(kernel.array(kind, *axes), *indices) for kind in (SMALL, REAL))
    limit = scope.pick([1, 3, 10, 21])
    orbit = f"t := x * x - y * y + {seed} / 200.0; y := 2.0 * x * y + 0.3; x := t"
    collatz = "IF ODD(w) THEN w := 3 * w + 1 ELSE w := w DIV 2 END"
    test, step = scope.pick([("x * x + y * y <= 4.0", orbit), ("w > 1", collatz)])
    loop = scope.pick(
        [
            f"WHILE (n < {limit}) AND ({test}) DO {step}; INC(n) END",
            f"REPEAT {step}; n := n + 1 UNTIL (n >= {limit}) OR NOT ({test})",
            f"LOOP IF NOT ({test}) THEN EXIT END; {step}; INC(n); IF n = {limit} THEN EXIT END END",
        ]
    )
    lines = [f"w := {counts}", loop, f"{counts} := n", f"{seed} := x + FLOAT(w)"]
    ranges = {index: axis.range() for index, axis in zip(indices, axes)}
    private = " VAR x, y, t : REAL; n : INTEGER; w : LONGINT; BEGIN"
    return [kernel.forall(ranges, *lines, private=private, mode=scope.pick(["SYNC", "PARALLEL"]))]


def streams(kernel: Kernel) -> list[Statement]:
    """FORALLs on one range: arithmetic near the limits, histograms, scans, scatters."""
    scope = kernel.scope
    axis, (i,) = kernel.axis(SIDES[1]), kernel.indices(1)
    bins = Axis(0, number(scope.pick([1, 7, 64])))
    kind = scope.pick([EDGE, EDGE, CARDINAL, SMALL])
    wholes = [kernel.array(kind, axis) for _ in range(3)]
    reals = [kernel.array(REAL, axis) for _ in range(2)]
    sums, histogram = kernel.array(LONG, axis), kernel.array(COUNTER, bins)

    def anywhere(position: str) -> str:
        return plus(Whole(f"({position}) MOD {axis.length}", 0, 0), axis.low).text

    def line() -> str:
        target, source = scope.pick(wholes), scope.pick(wholes)
        a, b, c = at(target, i), at(source, i), at(scope.pick(wholes), i)
        x, y = at(scope.pick(reals), i), at(scope.pick(reals), i)
        choices = [
            f"{a} := ({b} + {c}) DIV 2",
            f"{a} := ({b} * {scope.pick([3, 1664525])} + {c}) MOD {scope.pick([997, 2**31])}",
            f"{a} := MIN(ABS({b} - {c}), MAX(INTEGER))",
            f"IF {b} + {c} > {a} THEN {a} := {b} DIV 3 + {c} MOD 5 END",
            f"{a} := {at(source, anywhere(f'{i} + 1'))}",
            f"{a} := {at(source, anywhere(c))}",
            f"{at(target, anywhere(b))} := {c}",
            f"IF ODD({b}) THEN {at(target, f'SCAN(+, 1) + ({axis.low - 1})')} := {c} END",
            f"INC({at(histogram, f'{b} MOD {bins.length}')}{scope.pick(['', f', {c} MOD 9'])})",
            f"{at(sums, i)} := SCAN({scope.pick(['+', '+', 'MAX'])}, {b})",
            f"{x} := SCAN(+, {y})",
            f"IF {b} MOD 3 = 0 THEN {x} := sin({y}) END",
            f"{a} := {b} DIV 2 + And({i} + 2, 21) - Xor({i} + 2, 5)",
            f"{x} := {y} + 1.5 * FLOAT({b})",
            f"{x} := {y} / REDUCE(+, {x} * {y})",
        ]
        return scope.pick(choices)

    return [
        kernel.forall({i: axis.range()}, *(line() for _ in range(scope.pick([1, 1, 2]))))
        for _ in range(scope.between(1, 4))
    ]


def doubling(kernel: Kernel) -> list[Statement]:
    """The loop of prefix sums, whose stride doubles, around the FORALL or inside it."""
    scope = kernel.scope
    axis, (i,) = kernel.axis(SIDES[1][:-1]), kernel.indices(1)
    a, is_private = kernel.array(SMALL, axis), scope.chance(0.5)
    s = "stride" if is_private else scope.declare("s", "INTEGER")
    test, other = scope.pick(
        [(f"{i} - {s} >= {axis.low}", f"{i} - {s}"), (f"{i} + {s} <= {axis.last()}", f"{i} + {s}")]
    )
    step = f"IF {test} THEN {at(a, i)} := ({at(a, i)} + {at(a, other)}) MOD 997 END"
    start, end = f"{s} := 1; WHILE {s} < {axis.length} DO", f"{s} := 2 * {s} END"
    if is_private:
        private = f" VAR {s} : INTEGER; BEGIN"
        return [kernel.forall({i: axis.range()}, f"{start} {step}; {end}", private=private)]
    return [Statement(start, [kernel.forall({i: axis.range()}, step)], end)]


def butterfly(kernel: Kernel) -> list[Statement]:
    """Steps that read across bits, of which some distances have several."""
    scope = kernel.scope
    length = scope.pick([64, 2048])
    axis, (i,) = Axis(0, Whole(str(length), length, length)), kernel.indices(1)
    a, s = kernel.array(SMALL, axis), scope.declare("s", "INTEGER")
    other = at(a, scope.pick([f"Xor({i}, {s})", f"Xor({s}, {i})"]))
    step = f"{at(a, i)} := ({at(a, i)} + 2 * {other}) MOD 997"
    sweep = kernel.forall({i: axis.range(scope.pick([0, 0, 5, 20]))}, step)
    end = f"{s} := {scope.pick([2, 2, 4, 3])} * {s} END"
    return [Statement(f"{s} := 1; WHILE {s} < {length} DO", [sweep], end)]


def as_procedure(kernel: Kernel, body: list[Statement], may_alias: bool) -> Statement:
    plan = kernel.scope.plan
    name = plan.new_name("K")
    parameters = "; ".join(
        f"VAR {array.name} : {'ARRAY OF ' * len(array.dimensions)}{array.kind.type}"
        for array in kernel.arrays
    )
    heading = f"PROCEDURE {name}({parameters});"
    text = Statement(heading, kernel.scope.section, "BEGIN", body, f"END {name};")
    plan.program.procedures.append(Procedure(name, text, is_nested=False))

    def argument(array: Variable) -> str:
        alike = [other for other in kernel.arrays if replace(other, name=array.name) == array]
        return (kernel.scope.pick(alike) if may_alias else array).name

    return Statement(f"{name}({', '.join(map(argument, kernel.arrays))})")


SHAPES = [stencil] * 8 + [streams] * 4 + [automaton, pivoting, product] * 2
SHAPES += [divergent, doubling, butterfly]


def random_kernel(scope: Scope) -> list[Statement]:
    shape = scope.pick(SHAPES)
    if scope.chance(0.7):
        return shape(Kernel(scope, is_open=False))
    inner = Kernel(replace(scope, section=Section()), is_open=True)
    return [as_procedure(inner, shape(inner), may_alias=scope.chance(0.3))]
