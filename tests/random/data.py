"""The shared variables of a program, with the statements that fill them and print them."""

from random import Random

from program import Declaration, Program
from scope import BOOLEAN, BYTE, CARDINAL, COUNTER, EDGE, LINK, LONG, PAIR, REAL, SET, SHORTREAL
from scope import SMALL, Dimension, Kind, Plan, Variable
from wholes import Whole, number

# How many programs have data of a kind, how an element @ is filled, and how it is shown.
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
    counters = ["row", "column", "layer"][: len(variable.dimensions)]
    text = text.replace("@", variable.name + (f"[{', '.join(counters)}]" if counters else ""))
    for counter, dimension in reversed(list(zip(counters, variable.dimensions))):
        text = f"FOR {counter} := {dimension.low} TO {dimension.high} DO {text} END"
    return text


def add_variable(plan: Plan, kind: Kind, dimensions: tuple[Dimension, ...]) -> Variable:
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
    return variable


def add_data(plan: Plan) -> None:
    random = plan.random
    length, side = plan.length.high, plan.side.high
    below, above = random.choice([(0, -1), (0, 0), (2, 3), (2, 3), (2, 3), (0, 2 * length + 3)])
    vector = (Dimension(-below, max(length + above, side, 1)),)
    margin = random.choice([0, 1, 2, 2])
    matrix = (Dimension(-margin, max(side - 1 + margin, 0)),) * 2
    wants_reals = "sums" in plan.features
    for kind, (share, _, _) in KINDS.items():
        if random.random() >= (0.6 if kind == REAL and wants_reals else share):
            continue
        for _ in range(random.randint(2, 5) if kind == SMALL else random.randint(1, 3)):
            is_matrix = "matrices" in plan.features and kind != LINK and random.random() < 0.75
            plan.data += add_variable(plan, kind, matrix if is_matrix else vector).with_parts()
        if kind != LINK and random.random() < 0.4:
            plan.data += add_variable(plan, kind, ()).with_parts()


def size(random: Random, program: Program, value: int) -> Whole:
    """A size that the compiler knows, or one that it cannot."""
    if random.random() < 0.5:
        return number(value)
    name = f"size{len(program.sizes.declarations)}_{program.number}"
    fill = f"{name} := Draw({value}, {value})"
    program.sizes.declarations.append(Declaration(name, "INTEGER", fill))
    return Whole(name, value, value)
