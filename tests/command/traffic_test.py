"""What travels for a FORALL, as the simulator counts it. Each figure is worked out by hand."""

from runner.simulated_case import SimulatedCase

LINES = ["SPREAD", "CYCLE", "LOCAL", "RANDOM"]
GRIDS = ["SPREAD, [0..15] LOCAL", "SBLOCK, [0..15] SBLOCK", "CBLOCK, [0..15] CBLOCK"]
GRIDS += ["CYCLE, [0..15] CYCLE", GRIDS[0]]
EACH = "FORALL i : [0..63] IN SYNC"
PRINT = "WriteInt(TRUNC(a0[i]), 2)"
ROWS = """FORALL i : [0..15] IN PARALLEL VAR row : INTEGER; BEGIN row := 15 - i + ORD(g4[i, 0] > 9.0);
  FORALL j : [0..15] IN PARALLEL g4[i, j] := g0[row, j] END END"""
REAL = 8

# On four nodes: what is done, and its rounds, messages and bytes.
CASES: list[tuple[str, int, int, int]] = [
    ("FORALL i : [0..62] IN SYNC a0[i] := a0[i + 1] END", 1, 3, 3 * REAL),
    ("FORALL i : [0..62] IN SYNC a1[i] := a1[i + 1] END", 1, 4, 63 * REAL),
    ("FORALL i : [0..62] IN SYNC a2[i] := a2[i + 1] END", 0, 0, 0),
    (f"{EACH} a3[i] := a3[i] + 1.0 END", 0, 0, 0),
    (f"{EACH} a0[i] := a0[(i + 1) MOD 64] + a0[(i - 2) MOD 64] END", 1, 8, 12 * REAL),
    (f"{EACH} a0[i] := a0[MAX(i - 1, 0)] END", 1, 3, 3 * REAL),
    (f"{EACH} IF i + far < 64 THEN a0[i] := a0[i + far] END END", 1, 2, 32 * REAL),
    (f"{EACH} a0[i] := a0[63 - i] END", 1, 4, 64 * REAL),
    (f"{EACH} a0[i] := a0[i DIV 2] END", 1, 3, 24 * REAL),
    (f"{EACH} a0[i] := a1[i] END", 1, 12, 48 * REAL),
    (f"{EACH} a0[i] := 1.0; a1[i] := 2.0 END", 1, 12, 48 * REAL),
    ("a0 := a1", 1, 12, 48 * REAL),
    # A copy that is still fresh is not fetched again.
    (f"FOR k := 1 TO 5 DO {EACH} a0[i] := a1[i] END; x := a0[0] END", 1, 12, 48 * REAL),
    # Stencils, also through open arrays and a function
    ("Relax(g0)", 1, 6, 6 * 14 * REAL),
    ("Relax(g1)", 1, 8, 8 * 7 * REAL),
    ("Relax(g2)", 1, 8, 8 * 8 * 7 * REAL),
    ("Relax(g3)", 1, 8, 2 * 14 * 14 * REAL),
    ("FORALL i : [0..15], j : [0..15] IN SYNC g0[i, j] := g0[j, i] END", 1, 12, 12 * 16 * REAL),
    # A wish has 4 bytes, and each batch of them a heading of 8.
    (f"{EACH} p[i] := 63 - i END; {EACH} a0[i] := a0[p[i]] END", 2, 8, 4 * 8 + 64 * (4 + REAL)),
    (ROWS, 2, 8, 4 * 8 + 256 * (4 + REAL)),
    # A colliding store has its address and its rank; a total its address.
    (f"{EACH} p[i] := 63 - i END; {EACH} a0[p[i]] := FLOAT(i) END", 1, 4, 64 * (16 + REAL)),
    (f"{EACH} INC(k, p[i] + 1) END", 1, 3, 3 * 16),
    # Whole blocks of 1024 are summed where they are.
    ("FORALL i : [0..4095] IN SYNC x := REDUCE(+, long[i]) END", 1, 3, 3 * REAL),
    (f"{EACH} x := REDUCE(MAX, a1[i]) END", 1, 3, 3 * REAL),
    (f"{EACH} x := REDUCE(+, a0[i]) END", 1, 3, 48 * REAL),
    (f"{EACH} a0[i] := 1.0 END; x := a0[3] + a0[40] + a0[40]", 0, 1, REAL),
    # What prints runs on node 0, and borrows no more than it uses.
    (f"{EACH} a0[i] := 1.0 END; FORALL i : [30..33] IN SYNC {PRINT} END", 0, 2, 4 * REAL),
]

PROGRAM = """MODULE Traffic;
FROM InOut IMPORT ReadInt, WriteInt;
VAR {arrays}
    long : ARRAY [0..4095] SPREAD OF REAL; p : ARRAY [0..63] SPREAD OF INTEGER;
    case, k, far : INTEGER; x : REAL;
PROCEDURE Around(VAR g : ARRAY OF ARRAY OF REAL; i, j : INTEGER) : REAL;
VAR sum : REAL;
BEGIN sum := g[i - 1, j] + g[i + 1, j]; RETURN sum + g[i, j - 1] + g[i, j + 1] END Around;
PROCEDURE Relax(VAR g : ARRAY OF ARRAY OF REAL);
BEGIN FORALL i : [1..14], j : [1..14] IN SYNC g[i, j] := Around(g, i, j) END END Relax;
BEGIN
  ReadInt(case); far := case - case MOD 64 + 32;
  CASE case OF {cases}
  | 63: FORALL i : [0..4094] IN SYNC long[i] := long[i + 1] END
  END;
  WriteInt(TRUNC(x + a2[0]) + k, 0);
  IF case < 0 THEN WriteInt(TRUNC(a3[0]), 0) END
END Traffic.
"""


class Traffic(SimulatedCase):
    def setUp(self) -> None:
        super().setUp()
        arrays = [f"a{k} : ARRAY [0..63] {way} OF REAL;" for k, way in enumerate(LINES)]
        arrays += [f"g{k} : ARRAY [0..15] {way} OF REAL;" for k, way in enumerate(GRIDS)]
        cases = "\n  | ".join(f"{k}: {case[0]}" for k, case in enumerate(CASES))
        self.write("p.par", PROGRAM.format(arrays="\n".join(arrays), cases=cases))

    def test_each_kind_of_access(self) -> None:
        for number, (text, rounds, messages, size) in enumerate(CASES):
            with self.subTest(text):
                figures = self.figures("ring:4", text=f"{number}\n")
                self.assert_figures(figures, rounds=rounds, messages=messages, bytes=size)

        # The inner processes run while the halo travels, so a slow wire hides behind them.
        alone = self.figures("ring:4,ts=0,th=0,tb=0,op=1,tau=0", text="63\n")["time"]
        behind = self.figures("ring:4,ts=0,th=500,tb=0,op=1,tau=0", text="63\n")["time"]
        self.assertGreater(alone, 1000)
        self.assertEqual(behind, alone)
