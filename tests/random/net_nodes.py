"""Random statements for a node, in a parallel part or in a procedure that one calls.

Both have the same variables, whose whole values stay below 1000, so nothing overflows. All nodes
come to the same meetings, though not always by the same way.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from net_shapes import Route, Shape
from program import Statement

Body = list[Statement]
DEEPEST = 3
COUNTERS = ", ".join(f"k{depth}" for depth in range(DEEPEST + 2))
OPERATORS = ["+", "MIN", "MAX"]


@dataclass
class NodeWriter:
    random: Random
    shape: Shape
    callees: list[str] = field(default_factory=list)  # procedures that may meet
    depth: int = 0

    # ---- Values

    def variable(self) -> str:
        index = f"{self.atom()} MOD 8"
        scalars = ["a", "a", "b", "c"]
        return self.random.choice(scalars + [f"v[{index}]", "pair.count", "w[1]", "g[1, 2]"])

    def atom(self) -> str:
        return self.random.choice(["a", "b", "c", "me", "serial", str(self.random.randrange(20))])

    def whole(self) -> str:
        return f"({self.variable()} * {self.random.randint(2, 9)} + {self.atom()}) MOD 1000"

    def condition(self) -> str:
        return f"{self.whole()} MOD {self.random.randint(2, 4)} = 0"

    def agreed(self) -> str:
        """A condition that is the same on all nodes."""
        return self.random.choice(
            [
                f"REDUCE(OR, {self.condition()})",
                f"ODD(REDUCE(+, {self.whole()}))",
                f"(serial MOD 3 # 0) AND ODD(Total({self.whole()}))",
                "ODD(serial)",
            ]
        )

    # ---- Statements without a meeting

    def local(self) -> Statement:
        random = self.random
        choices: list[Callable[[], Statement]] = [
            lambda: Statement(f"{self.variable()} := {self.whole()}"),
            lambda: Statement(f"{self.variable()} := {self.whole()}"),
            lambda: Statement(f"r := r / 3.0 + FLOAT({self.whole()})"),
            lambda: Statement(f"WriteInt({self.whole()}, 4)" + random.choice(["", "; WriteLn"])),
            lambda: Statement(f"IF {self.condition()} THEN", [self.local()], "END"),
            lambda: Statement("FORALL i : [0..6] IN SYNC v[i] := (v[i + 1] + b) MOD 999 END"),
            lambda: Statement("FORALL i : [1..HIGH(w)] IN PARALLEL w[i] := (w[i] + i) MOD 99 END"),
            lambda: Statement("FORALL i : [0..7] IN SYNC v[i] := Total(v[i] + i) DIV (i + 1) END"),
            lambda: Statement("FORALL i : [0..7] IN SYNC Swap(v[i], v[7 - i]) END"),
            lambda: Statement(f"FOR k{DEEPEST + 1} := 1 TO 7 DO Swap(v[0], v[k{DEEPEST + 1}]) END"),
        ]
        return random.choice(choices)()

    # ---- Rounds

    def item(self) -> tuple[str, str]:
        """What to send, and a target that is large enough."""
        low = self.random.randrange(4)
        short = [
            "v[0..(" + self.atom() + " MOD 4) - 1]",
            f"v[{low}..{low + 2}]",
            "g[0..2, 1]",
            "g[1]",
            self.whole(),
        ]
        roomy = ["v", f"v[{low}..{low + 3}]", "g[0..2, 0]", "g[1..2, 1..2]", "w", "g"]
        return self.random.choice(
            [
                (self.whole(), self.variable()),
                (self.random.choice(short), self.random.choice(roomy)),
                (self.random.choice(short), self.random.choice(roomy)),
                ("r * 0.5", "r"),
                ("pair", "pair"),
                ("v", "v"),
            ]
        )

    def round(self) -> Statement:
        routes = self.random.choices(self.shape.routes, k=self.random.choice([0, 1, 1, 2, 2, 3]))
        items = [(route, *self.item()) for route in routes]
        between = [self.random.choice([self.local, self.collective])() for _ in range(2)]
        counted = [Statement(f"b := RECEIVED({route.named})") for route in routes[:1]]
        return Statement(
            f"SEND ({', '.join(f'{route.sent}: {value}' for route, value, _ in items)});",
            between[: self.random.randrange(3)],
            f"RECEIVE ({', '.join(f'{route.received}: {to}' for route, _, to in items)});",
            counted,
            "a := a",
        )

    def probe(self) -> Statement:
        """Stops the whole module unless the message comes from the node that the text names."""
        route: Route = self.random.choice(self.shape.routes)
        return Statement(
            f"SEND ({route.sent}: me); RECEIVE ({route.received}: c);",
            f"IF (RECEIVED({route.named}) > 0) AND (c # {route.sender}) THEN HALT(9) END",
        )

    def collective(self) -> Statement:
        function = self.random.choice(["REDUCE", "SCAN"])
        operator = self.random.choice(OPERATORS)
        if self.random.random() < 0.3:
            return Statement(f"r := {function}({operator}, r) / 7.0")
        combined = f"{function}({operator}, {self.whole()})"
        return Statement(f"{self.variable()} := ({self.atom()} + {combined}) MOD 1000")

    def call(self) -> Statement:
        if not self.callees:
            return Statement(f"a := (b + Total({self.whole()})) MOD 1000")
        callee = self.random.choice(self.callees)
        one, other = (f"{callee}({self.variable()}, {self.whole()}, v, me, 2)" for _ in range(2))
        if self.random.random() < 0.7:
            return Statement(one)
        return Statement(f"IF {self.condition()} THEN {one}", f"ELSE {other} END")

    # ---- Statements around meetings

    def compound(self) -> Statement:
        k = f"k{self.depth}"
        self.depth += 1
        body = self.body
        choices: list[Callable[[], Statement]] = [
            lambda: Statement(f"FOR {k} := 1 TO serial MOD 3 + 1 DO", body(), "END"),
            lambda: Statement(f"FOR {k} := me + 4 TO me + 1 BY -2 DO", body(), f"c := {k} END"),
            lambda: Statement(
                f"FOR {k} := 0 TO 5 DO IF {k} MOD 3 = me MOD 3 THEN", body(), "END END"
            ),
            lambda: Statement(f"IF {self.agreed()} THEN", body(), "ELSE", body(), "END"),
            lambda: Statement(
                f"CASE REDUCE(MAX, {self.whole()}) MOD 3 OF 0:", body(), "| 1:", body(), "ELSE END"
            ),
            lambda: Statement(
                f"{k} := 0; WHILE ({k} < 2) AND ({self.agreed()}) DO INC({k});", body(), "END"
            ),
            lambda: Statement(
                f"{k} := 0; REPEAT INC({k});", body(), f"UNTIL ({k} = 3) OR ({self.agreed()})"
            ),
            lambda: Statement(
                f"{k} := 0; LOOP INC({k});", body(), f"IF {k} = 2 THEN EXIT END;", body(), "END"
            ),
            lambda: Statement(
                "WITH VAR kept : ARRAY [0..1] OF [5..999]; old : INTEGER; DO",
                "INC(old, a); kept[1] := kept[0] + b MOD 900;",
                body(),
                "c := (c + old + kept[1]) MOD 1000 END",
            ),
            lambda: Statement(
                "WITH VAR own : ARRAY [0..me] OF INTEGER; DO own[me] := a;",
                body(),
                "c := own[me] END",
            ),
        ]
        statement = self.random.choices(choices, [1] * (len(choices) - 1) + [0.3])[0]()
        self.depth -= 1
        return statement

    def statement(self) -> Statement:
        makers = [self.local, self.round, self.probe, self.collective, self.call, self.compound]
        weights = [5, 3, 1, 1, 1, 3 if self.depth < DEEPEST - 1 else 0]
        return self.random.choices(makers, weights)[0]()

    def body(self) -> Body:
        return [self.statement() for _ in range(self.random.randint(1, 3 if self.depth else 5))]

    def mistake(self) -> Statement:
        """Something that is a run-time error on most nets."""
        route = self.random.choice(self.shape.routes)
        return self.random.choice(
            [
                Statement(f"SEND ({route.sent}: v); RECEIVE ({route.received}: v[0..b MOD 7])"),
                Statement(f"IF {self.condition()} THEN SEND (); RECEIVE () END"),
                Statement(f"IF {self.condition()} THEN a := Total(a) END"),
            ]
        )
