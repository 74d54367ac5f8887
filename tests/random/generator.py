"""The seeded generator of random Par programs. A seed and a number always give the same program."""

from random import Random

import foralls
import statements
from program import Declaration, Program, Statement
from scope import BOOLEAN, BYTE, CARDINAL, COUNTER, EDGE, LINK, LONG, PAIR, REAL, SET, SHORTREAL
from scope import SMALL, Dimension, Kind, Plan, Scope, Variable
from wholes import Whole, number

# How many programs have each feature.
FEATURES = {
    "always": 1.0,
    "branches": 0.55,
    "case": 0.12,
    "for": 0.25,
    "while": 0.22,
    "logic": 0.25,
    "privates": 0.45,
    "private arrays": 0.4,
    "indirect": 0.3,
    "collectives": 0.3,
    "nesting": 0.3,
    "matrices": 0.3,
    "parallel": 0.17,
    "calls": 0.25,
    "functions": 0.17,
    "recursion": 0.35,
    "open": 0.5,
    "procedure variables": 0.06,
    "output": 0.15,
    "masks": 0.08,
    "sums": 0.07,
    "stencil": 0.06,
    "doubling": 0.02,
    "time loop": 0.12,
    "serial": 0.1,
    "fault": 0.04,
}
LENGTHS = [0, 1, 2, 3, 4, 5, 5, 6, 7, 7, 8, 8, 9, 11, 13, 16, 17, 31, 33, 64, 67, 130]
LARGE_LENGTHS = [257, 1023, 1024, 1025, 1500, 2100, 3073]
SIDES = [0, 1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 7, 7, 8, 9, 11]
LARGE_SIDES = [17, 33, 35, 50]

# How many programs have data of a kind, how element @ is filled, and how it is shown.
KINDS: dict[Kind, tuple[float, str, str]] = {
    SMALL: (1.0, "@ := Draw(-50, 200)", "Show(@)"),
    COUNTER: (0.2, "", "Show(@)"),
    REAL: (0.22, "@ := FLOAT(Draw(-9999, 9999)) / 37.0", "ShowReal(@)"),
    SHORTREAL: (0.04, "@ := VAL(SHORTREAL, Draw(-999, 999)) / 7.0", "ShowReal(VAL(REAL, @))"),
    EDGE: (0.05, "@ := Edge(MIN(INTEGER), MAX(INTEGER))", "Show(@)"),
    CARDINAL: (0.06, "@ := Edge(0, MAX(CARDINAL))", "Show(@)"),
    LONG: (0.06, f"@ := Edge({1 - 2**62}, {2**62 - 1})", "Show(@)"),
    BYTE: (0.04, "", "Show(@)"),
    BOOLEAN: (0.1, "@ := Draw(0, 2) > 0", "Show(ORD(@))"),
    SET: (0.07, "@ := BITSET{Draw(0, 15)..Draw(8, 31)}", "Show(CAST(CARDINAL, @))"),
    PAIR: (0.08, "@.x := Draw(0, 99); @.y := Draw(0, 99)", "Show(@.x); Show(@.y)"),
    LINK: (0.08, "", "Show(@^.x); Show(@^.next^.x)"),
}
ALLOCATORS = ["", "", "", "", "", " SPREAD", " CYCLE", " RANDOM", " SBLOCK"]


def for_each_element(variable: Variable, text: str) -> str:
    counters = ["row", "column"][: len(variable.dimensions)]
    text = text.replace("@", variable.name + (f"[{', '.join(counters)}]" if counters else ""))
    for counter, dimension in reversed(list(zip(counters, variable.dimensions))):
        text = f"FOR {counter} := {dimension.low} TO {dimension.high} DO {text} END"
    return text


def add_variable(plan: Plan, kind: Kind, dimensions: tuple[Dimension, ...]) -> None:
    letter = "abcdeghjlmnopquwyz"[len(plan.program.data.declarations) % 18]
    variable = Variable(plan.new_name(letter), kind, dimensions)
    _, fill, show = KINDS[kind]
    fill = fill and for_each_element(variable, fill)
    show = f'{for_each_element(variable, show)}; EndLine("{letter}")'
    if kind == LINK:
        fill = f"FillLinks({variable.name})"
    if kind == SMALL and len(dimensions) == 1:  # the commonest, so the least C is worth having
        fill, show = f"FillWholes({variable.name})", f'ShowWholes({variable.name}, "{letter}")'
    allocator = plan.random.choice(ALLOCATORS)
    ranges = ", ".join(f"[{each.low}..{each.high}]{allocator}" for each in dimensions)
    type_name = f"ARRAY {ranges} OF {kind.type}" if dimensions else kind.type
    plan.program.data.declarations.append(Declaration(variable.name, type_name, fill, show))
    plan.data += variable.with_parts()


def add_data(plan: Plan) -> None:
    random = plan.random
    length, side = plan.length.high, plan.side.high
    below, above = random.choice([(0, -1), (0, 0), (2, 3), (2, 3), (2, 3), (0, 2 * length + 3)])
    vector = (Dimension(-below, max(length + above, side, 1)),)
    margin = random.choice([0, 1, 2, 2])
    matrix = (Dimension(-margin, max(side - 1 + margin, 0)),) * 2
    wants_reals = "stencil" in plan.features or "sums" in plan.features
    for kind, (share, _, _) in KINDS.items():
        if random.random() >= (0.6 if kind == REAL and wants_reals else share):
            continue
        for _ in range(random.randint(2, 5) if kind == SMALL else random.randint(1, 3)):
            is_matrix = "matrices" in plan.features and kind != LINK and random.random() < 0.75
            add_variable(plan, kind, matrix if is_matrix else vector)
        if kind != LINK and random.random() < 0.4:
            add_variable(plan, kind, ())


def size(random: Random, program: Program, letter: str, value: int) -> Whole:
    """A size that the compiler knows, or one that it cannot."""
    if random.random() < 0.5:
        return number(value)
    name = f"{letter}_{program.number}"
    fill = f"{name} := Draw({value}, {value})"
    program.sizes.declarations.append(Declaration(name, "INTEGER", fill))
    return Whole(name, value, value)


def top_statement(scope: Scope) -> Statement | None:
    if scope.has("stencil", 0.8):
        return foralls.stencil(scope)
    if scope.has("doubling", 0.8):
        return foralls.doubling(scope)
    if scope.has("serial", 0.7):
        return statements.statement(scope)
    if scope.has("parallel", 0.3):
        return foralls.asynchronous(scope)
    return foralls.synchronous(scope)


def generate(seed: int, program_number: int) -> Program:
    random = Random(f"{seed}/{program_number}")
    program = Program(program_number, is_local=random.random() < 0.3)
    features = {feature for feature, share in FEATURES.items() if random.random() < share}
    is_large = random.random() < (0.25 if features & {"collectives", "stencil"} else 0.06)
    plan = Plan(
        random,
        program,
        features,
        crossing=random.choice([0.1, 0.2, 0.2, 0.35, 0.6]),
        statements_left=random.randint(2, 7),
        length=size(random, program, "n", random.choice(LARGE_LENGTHS if is_large else LENGTHS)),
        side=size(random, program, "m", random.choice(LARGE_SIDES if is_large else SIDES)),
    )
    add_data(plan)
    data = tuple(plan.data)
    scope = Scope(plan, program.data, data, data, data)
    if scope.has("time loop"):
        step = Whole(scope.declare("k", "INTEGER"), 0, scope.between(1, 3))
        body: list[Statement] = []
        program.body.append(Statement(f"FOR {step} := 0 TO {step.high} DO", body, "END"))
        scope = scope.guarded(step.high + 1, step)
    else:
        body = program.body
    for _ in range(20):
        if made := top_statement(scope):
            body.append(made)
            if scope.chance(0.75) or plan.statements_left <= 0:
                break
    return program
