"""Random programs on nets: parallel parts, and the serial code between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from net_nodes import COUNTERS, Body, NodeWriter
from net_shapes import Shape, random_shape
from program import Program, Statement, body_lines

PRELUDE = """MODULE Random;
FROM InOut IMPORT ReadInt, WriteInt, WriteLn, WriteString;
FROM RealInOut IMPORT WriteFixed;
FROM Bits IMPORT ShiftLeft, Xor;
TYPE Pair = RECORD count : INTEGER; weight : REAL END;
     Step = PROCEDURE (VAR INTEGER, INTEGER, VAR ARRAY OF INTEGER, INTEGER, INTEGER);
VAR first, zero, serial : INTEGER;
    chosen : Step;
PROCEDURE Starts(number : INTEGER) : BOOLEAN;
BEGIN
  IF number >= first THEN WriteLn; WriteString("#"); WriteInt(number, 0); WriteLn END;
  RETURN number >= first
END Starts;
PROCEDURE Total(value : INTEGER) : INTEGER;
BEGIN RETURN REDUCE(+, value) MOD 1000 END Total;
PROCEDURE Swap(VAR one, other : INTEGER);
VAR kept : INTEGER;
BEGIN kept := one; one := other; other := kept END Swap;
""".splitlines()

COMMON = f"c, {COUNTERS} : INTEGER; r : REAL; pair : Pair; g : ARRAY [0..2], [0..2] OF INTEGER;"
SHOWN = ["a", "b", "c", "pair.count", "w[1]", "w[4]", "g[0, 0]", "g[1, 2]", "g[2, 1]"]


@dataclass
class NetProgram(Program):
    shapes: list[Shape] = field(default_factory=list)
    steps: list[Statement] = field(default_factory=list)  # the procedures that nodes call

    def bodies(self) -> list[Body]:
        return [body for root in [Statement(self.body), *self.steps] for body in root.bodies()]

    def lines(self) -> Iterator[str]:
        declarations = [line for shape in self.shapes for line in shape.text]
        declarations += [line for step in self.steps for line in step.lines(None)]
        heading = [f"PROCEDURE Program{self.number};"]
        yield from heading + declarations if self.is_local else declarations + heading
        yield f"BEGIN serial := {self.number % 7};"
        yield from body_lines(self.body, None)
        yield f"END Program{self.number};"

    @staticmethod
    def module_text(programs: Sequence[Program]) -> str:
        lines = [line for program in programs for line in [*program.lines(), ""]]
        lines += ["BEGIN", "  ReadInt(first);"]
        lines += [f"  IF Starts({each.number}) THEN Program{each.number} END;" for each in programs]
        return "\n".join([*PRELUDE, *lines, "END Random.", ""])


def step(writer: NodeWriter, name: str) -> Statement:
    """A procedure of the type Step."""
    again = f"IF depth > 0 THEN {name}(c, a, v, me, depth - 1) END;"
    return Statement(
        f"PROCEDURE {name}(VAR a : INTEGER; b : INTEGER; VAR v : ARRAY OF INTEGER;",
        "                  me, depth : INTEGER);",
        f"VAR {COMMON} w : ARRAY [1..5] OF INTEGER;",
        "BEGIN",
        writer.body(),
        again if writer.random.random() < 0.2 else "IF ODD(serial) THEN RETURN END;",
        [writer.statement()],
        f"a := (a + c + pair.count + w[2]) MOD 1000 END {name};",
    )


def part(shape: Shape, body: Body) -> Statement:
    return Statement(f"PARBEGIN me := {shape.number};", body, "PAREND")


def serial_statement(writer: NodeWriter) -> Statement:
    random = writer.random
    one, other = random.choices(writer.shape.nodes, k=2)
    kind = random.randrange(10)
    if kind < 4:
        return part(writer.shape, writer.body())
    if kind == 4:
        inner = [serial_statement(writer) for _ in range(2)] + [Statement("INC(serial)")]
        return Statement("WITH VAR t : CHAR; DO FOR t := 'a' TO 'b' DO", inner, "END END")
    texts = [
        f"serial := (serial + a OF {one}) MOD 100",
        f"v[serial MOD 8] OF {one} := b OF {other}",
        f"g[1, serial MOD 3] OF ALL := v[3] OF {one}",
        f"v[2..4] OF ALL := g[0..2, 1] OF {one}",
        f"v[1..5] OF {one} := v[0..4] OF {other}",
    ]
    return Statement(texts[kind - 5])


def shown(shape: Shape) -> Statement:
    values = [Statement(f"WriteInt({value}, 4)") for value in SHOWN]
    values.append(Statement("FOR k0 := 0 TO 7 DO WriteInt(v[k0], 4) END"))
    return part(shape, [*values, Statement("WriteFixed(r + pair.weight, 24, 15); WriteLn")])


def generate(seed: int, number: int) -> Program:
    random = Random(f"nets {seed} {number}")
    program = NetProgram(number, is_local=random.random() < 0.5)
    for k in range(random.randint(1, 2)):
        shape = random_shape(random, f"Net{number}_{k}")
        writer = NodeWriter(random, shape, depth=1)
        for name in [f"Step{number}_{k}_{j}" for j in range(random.randrange(3))]:
            program.steps.append(step(writer, name))
            writer.callees.append(name)
        writer.depth = 0
        body = [Statement(f"NET := {shape.name}")]
        if writer.callees and not program.is_local and random.random() < 0.3:
            body.append(Statement(f"chosen := {writer.callees[-1]}"))
            writer.callees.append("chosen")
        for former in program.shapes * 2 + [shape] * random.randrange(2):
            node, source = (random.choice(each.nodes).strip("()") for each in (shape, former))
            body.append(Statement(f"IDENTIFY {shape.name}({node}) = {former.name}({source})"))
        if not program.shapes:
            body.append(
                Statement(
                    f"PARBEGIN VAR a, b, me, {COMMON}",
                    "v : ARRAY [0..7] OF INTEGER; w : ARRAY [1..zero + 4] OF INTEGER;",
                    f"BEGIN a := {shape.number} * 7 + 1; r := FLOAT(a); v[a MOD 8] := a PAREND",
                )
            )
        body += [serial_statement(writer) for _ in range(random.randint(1, 4))]
        program.shapes.append(shape)
        program.body += [*body, shown(shape)]
    if random.random() < 0.1:
        program.body.append(part(shape, [writer.mistake()]))
    return program
