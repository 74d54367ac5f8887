"""`parc sim`: exact figures, modes, faults, partitions, the report, and wrong usage."""

import json

from browser import open_page
from runner.command_case import program
from runner.shell import ROOT
from runner.simulated_case import SimulatedCase

TS, TH, TB = 10, 2, 0.5
WIRES = f"ts={TS},th={TH},tb={TB},op=0,tau=0"

# One executable serves all machines, so each program does several things, as its argument says.
NETS = """MODULE Nets;
FROM Args IMPORT GetArg;
FROM Clock IMPORT Seconds;
FROM InOut IMPORT WriteInt;
CONST P = 8; Words = 25;
VAR what : ARRAY [0..9] OF CHAR; found : BOOLEAN;
DEFNET Ring(me = 0:P - 1) DIR = (Left, Right)
  NEIGHBOR(me) = (Left: (me - 1) MOD P, Right: (me + 1) MOD P) ENDEF;
DEFNET Cube(me = 0:P - 1) DIR = (Across(bit = 0:2))
  NEIGHBOR(me) = (Across: me + Flip(me, bit)) ENDEF;
PROCEDURE Flip(node, bit : INTEGER) : INTEGER;
VAR size, k : INTEGER;
BEGIN
  size := 1; FOR k := 1 TO bit DO size := 2 * size END;
  IF ODD(node DIV size) THEN RETURN -size END; RETURN size
END Flip;
BEGIN
  found := GetArg(what, 1);
  IF what[0] = "d" THEN
    NET := Cube;
    PARBEGIN VAR own, new : ARRAY [1..P * Words] OF INTEGER; step, known : INTEGER; BEGIN
      known := Words;
      FOR step := 0 TO 2 DO
        SEND (Across(step): own[1..known]); RECEIVE (Across(step): new); known := 2 * known
      END
    PAREND;
    HALT(0)
  END;
  NET := Ring;
  PARBEGIN VAR data, got : ARRAY [1..P * Words] OF INTEGER; k, size : INTEGER; BEGIN
    CASE what[0] OF
      "s": FOR k := 1 TO P - 1 DO SEND (Right: data[1..Words]); RECEIVE (Left: got) END
    | "b": SEND (Left: k, Right: k); RECEIVE (Left: k, Right: size)
    | "e": SEND (Right: data[1..size]); RECEIVE (Left: got)
    | "o": SEND (Right: size); FOR k := 1 TO 100 DO data[1] := k END; RECEIVE (Left: size)
    | "a": SEND (Right: size); RECEIVE (Left: size); FOR k := 1 TO 100 DO data[1] := k END
    | "f": IF me = 0 THEN FOR k := 1 TO 100 DO data[1] := k END END;
           SEND (); FOR k := 1 TO 100 DO data[1] := k END; RECEIVE ()
    ELSE
    END
  PAREND;
  IF what[0] = "g" THEN
    WriteInt(k OF 0 + k OF 4, 0); WriteInt(TRUNC(Seconds() * 1.0E6 + 0.5), 4)
  END
END Nets.
"""

# Each round prints, each tenth reads, and a file is open for the first 30.
LAPS = """MODULE Laps;
IMPORT FIO;
FROM InOut IMPORT ReadInt, WriteInt, WriteLn;
VAR lap, extra : INTEGER; log : FIO.File;
DEFNET Ring(me = 0:3) DIR = (Next) NEIGHBOR(me) = (Next: (me + 1) MOD 4) ENDEF;
BEGIN
  NET := Ring;
  log := FIO.OpenToWrite("log"); FIO.WriteString(log, "start ");
  FOR lap := 1 TO 40 DO
    PARBEGIN VAR x : INTEGER; BEGIN
      SEND (Next: x + me + extra); RECEIVE (ALONG Next: x);
      IF me = 2 THEN WriteInt(x, 0); WriteLn END
    PAREND;
    IF lap MOD 10 = 0 THEN ReadInt(extra) END;
    IF lap = 30 THEN FIO.WriteString(log, "thirty"); FIO.Close(log) END
  END
END Laps.
"""

# Each node has one process. The test is 2 operations, the branches 6 and 5, and 3 are common.
SPLIT = """MODULE Split;
VAR a, b : ARRAY [0..3] SPREAD OF INTEGER;
BEGIN
  FORALL i : [0..3] IN SYNC
    IF ODD(i) THEN a[i] := i + 1; b[i] := -i ELSE b[i] := -i; INC(a[i]) END
  END
END Split.
"""

PRODUCT = """MODULE Product;
FROM Args IMPORT GetArg;
FROM RealInOut IMPORT WriteReal;
VAR a, b, c : ARRAY [1..20] SPREAD, [1..20] OF REAL; word : ARRAY [0..3] OF CHAR; n : INTEGER;
BEGIN
  IF GetArg(word, 1) THEN n := 20 + ORD(word[1]) - ORD("0") END;
  FORALL i : [1..20], j : [1..20] IN PARALLEL
    a[i, j] := FLOAT(i + j); b[i, j] := FLOAT(i - j)
  END;
  FORALL i : [1..20], j : [1..20] IN PARALLEL VAR k : INTEGER; BEGIN
    FOR k := 1 TO n DO c[i, j] := c[i, j] + a[i, k] * b[k, j] END
  END;
  WriteReal(c[1, 1] + c[20, 20] + c[7, 13], 12)
END Product.
"""

SAVED = """program saved
  integer, parameter :: n = 2 ** 14
  integer a(n spread), b(n spread), i
  forall (i = 1:n) a(i) = i
  open (10, file = 'saved', form = 'unformatted')
  write (10) a
  rewind (10)
  read (10) b
  print '(l1)', all(a == b)
end program
"""


class Times(SimulatedCase):
    def test_rounds_and_errands(self) -> None:
        self.write("p.par", NETS)
        size, word = 100, TS + TH + 4 * TB
        shift = self.figures(f"ring:8,{WIRES}", "--", "shift")
        self.assert_figures(shift, nodes=8, time=7 * (TS + TH + size * TB), rounds=7, messages=56)
        self.assert_figures(shift, bytes=5600, max_hops=1, max_link_load=1, restarts=0, output="")
        self.assertEqual(shift["shares"], {"computing": 0, "communicating": 1, "waiting": 0})
        self.assert_figures(shift["busiest_link"], messages=7, bytes=700)
        for line in ("time: 434 µs", "rounds: 7", "messages: 56", "bytes: 5600", "waiting: 0.0%"):
            self.assertIn(line, shift["summary"].splitlines())

        cube = self.figures(f"hypercube:8,{WIRES}", "--", "dimensions")
        self.assert_figures(cube, time=3 * (TS + TH) + 7 * size * TB, rounds=3, bytes=5600)
        crowded = self.figures(f"ring:8,switching=cut,map=identity,{WIRES}", "--", "dimensions")
        self.assertEqual(crowded["max_hops"], 4)
        self.assertGreater(crowded["time"], shift["time"])

        self.assert_figures(self.figures(f"ring:8,{WIRES}", "--", "both"), time=2 * word, rounds=2)
        self.assert_figures(self.figures(f"ring:8,{WIRES}", "--", "empty"), time=0, messages=0)
        self.assert_figures(self.figures(f"ring:1,{WIRES}", "--", "shift"), time=0, bytes=0)
        far = TS + 4 * (TH + 4 * TB)
        errand = self.figures(f"ring:8,{WIRES}", "--", "get")
        self.assert_figures(errand, time=far, rounds=0, messages=1, output=f"0  {far:.0f}")
        self.assertEqual(self.figures("line:8,op=0,tau=3", "--", "nothing")["time"], 7 * 3)

        def time_of(keys: str, what: str) -> float:
            """Beyond that of the statements around it."""
            times = [self.figures(f"line:8,{keys}", "--", each)["time"] for each in (what, "x")]
            return float(times[0] - times[1])

        work = time_of("ts=0,th=0,tb=0,op=1,tau=0", "after")
        self.assertTrue(100 < work < 1000)
        for ts in (100, 1000):
            keys = f"ts={ts},th=0,tb=0,op=1,tau=0"
            self.assertAlmostEqual(time_of(keys, "overlap"), max(ts, work), delta=8)
            self.assertAlmostEqual(time_of(keys, "after"), ts + work, delta=8)
        self.assertAlmostEqual(time_of("op=1,tau=10", "fuzzy"), 2 * work, delta=8)

    def test_operations_are_those_of_the_source(self) -> None:
        declarations = """CONST N = 100;
          VAR a, b : ARRAY [1..N] OF REAL; k, n : INTEGER;
          r, s : RECORD x : ARRAY [1..N] OF REAL END;
          PROCEDURE Half(x : REAL) : REAL; BEGIN RETURN x / 2.0 END Half;
          PROCEDURE Down(n : INTEGER); BEGIN IF n > 0 THEN Down(n - 1) END END Down;"""
        costs = {
            "FOR k := N TO 1 BY -3 DO a[k] := Half(b[k]) END": 34 * 6,
            "FOR k := 1 TO N DO IF k > 90 THEN n := n + k END END": 100 * 3 + 10 * 2,
            "r := s": 100,
            "Down(5)": 1 + 6 * 2 + 5 * 2,
            "n := 0; LOOP INC(n); IF n = 7 THEN EXIT END END": 1 + 7 * 3,
            "REPEAT DEC(n) UNTIL n = 0": 7 * 3,
            # A gang, in which process i goes round i times
            "FORALL i : [1..N] IN PARALLEL VAR x : REAL; BEGIN "
            "WHILE x < FLOAT(i) DO x := x + 1.0 END; a[i] := x END": 5050 * 4 + 100 * 4,
        }
        self.write("p.par", program(";\n".join(costs), declarations.replace("\n", "")))
        figures = self.figures("ring:1,op=1", "--report", "p.html")
        with open_page(self.folder / "p.html") as page:
            shown = page.texts(".listing td:first-child")
        self.assertEqual(shown[4:11], [str(cost) for cost in (204, 320, 100, 1, 22, 21, 20600)])
        self.assertEqual(shown[2], "22")
        self.assertEqual(figures["operations"], sum(int(cost or 0) for cost in shown))
        self.assertEqual(figures["time"], figures["operations"])
        self.assertAlmostEqual(figures["operations"], sum(costs.values()), delta=4)

    def test_a_product_is_counted_as_it_is_written(self) -> None:
        """Although it is computed in tiles that belong to no node."""
        self.write("p.par", PRODUCT)
        figures = self.figures("ring:4,op=1,tau=0,ts=0,th=0,tb=0", "--", "20")
        self.assertEqual(figures["output"], self.output("interp", "p.par", "--", "20"))
        parallel = figures["operations"] - figures["serial_operations"]
        self.assertEqual(parallel, 20 * 20 * (4 + 4 + 20 * 12))
        self.assertEqual(figures["time"], figures["serial_operations"] + parallel / 4)
        failed = self.sim("ring:4", "--", "21")
        self.assert_fails(failed, 3, "p.par:11:", "index 21 is outside [1..20]")
        self.assertRegex(failed.errors, r", in process i = \d+, j = \d+\n")

    def test_modes(self) -> None:
        self.write("p.par", SPLIT)
        barrier = 3 * 10

        def time_with(keys: str) -> float:
            return float(self.figures(f"line:4,op=1,{keys}")["time"])

        self.assertEqual(time_with("tau=10"), 2 + 6 + barrier)
        self.assertEqual(time_with("tau=10,mode=simd,merge=no"), 2 + 6 + 5)
        self.assertEqual(time_with("tau=10,mode=simd"), 2 + 6 + 5 - 3)
        self.assertEqual(time_with("tau=10,mode=samd"), 2 + 6 + 5 - 3)
        self.assertEqual(time_with("tau=0,mode=samd"), 2 + 6)

    def test_disks(self) -> None:
        self.write("p.par", SAVED)
        size, keys = 4 * 2**14, "op=0,tau=0,ts=0,th=0,tb=0,td=1"
        for machine, disks in ("ring:8", 1), ("ring:8,disks=2", 4), ("ring:16,disks=2", 8):
            figures = self.figures(f"{machine},{keys}")
            self.assert_figures(figures, time=2 * size / disks, disk_bytes=2 * size, output="T\n")


class Faults(SimulatedCase):
    def test_a_restart_changes_nothing_but_the_figures(self) -> None:
        self.write("p.par", LAPS)
        machine, typed = f"ring:4,spares=2,checkpoint=8,tr=500,{WIRES}", "1 20 300 4000\n"
        plain = self.figures(machine, text=typed)
        self.assert_figures(plain, rounds=40, restarts=0)
        self.assertEqual(len(plain["output"].split()), 40)
        for faults, repeated in [
            (["node=1@7"], 7),
            (["node=0@9"], 1),
            (["node=3@15"], 5),  # the input after round 10 forces a checkpoint
            (["node=2@32"], 2),
            (["node=2@6", "node=2@3"], 3 + 6),
            (["node=1"], 0),
        ]:
            with self.subTest(faults):
                failed = self.figures(machine, *[f"--fail={each}" for each in faults], text=typed)
                self.assert_figures(failed, output=plain["output"], rounds=40 + repeated)
                self.assert_figures(failed, restarts=len(faults), operations=plain["operations"])
                self.assertGreaterEqual(failed["time"], plain["time"] + 500 * len(faults))
                self.assertEqual((self.folder / "log").read_text(), "start thirty")

        late = self.figures(machine, "--fail", "node=1@41", text=typed)
        self.assert_figures(late, restarts=0, time=plain["time"])
        self.assertIn("did not strike", late["summary"])
        stopped = self.sim("ring:4", "--fail", "node=1@4", text=typed)
        self.assert_fails(stopped, 3, "p.par:11:", "runtime error", "spare")
        self.assertEqual(stopped.output.split(), plain["output"].split()[:3])

        self.assert_figures(self.figures("benes:4", text=typed), rounds=40, output=plain["output"])
        narrow = self.figures("benes:4", "--fail", "switch=1.0@11", text=typed)
        self.assert_figures(narrow, rounds=10 + 2 * 30, restarts=0, output=plain["output"])


class Partitions(SimulatedCase):
    def test_programs_side_by_side(self) -> None:
        self.write("p.par", NETS)
        self.write("q.par", program('WriteString("q"); HALT(7)'))
        alone = self.figures("mesh:2x4", "--", "shift")
        both = self.figures("mesh:4x4", "--beside", "p.par", "--", "shift")
        self.assert_figures(both, nodes=16, messages=2 * alone["messages"])
        self.assertEqual([part["nodes"] for part in both["partitions"]], [8, 8])

        cuts = ["--partition", "2x4@2x0", "--partition", "1x1"]
        result = self.sim("mesh:4x4", "--beside", "q.par", *cuts, "--", "shift")
        self.assertEqual((result.status, result.output), (7, "q"))
        figures = json.loads((self.folder / "f.json").read_text())
        first, second = figures["partitions"]
        self.assert_figures(first, file="p.par", rectangle="2x4@2x0", time=alone["time"])
        self.assert_figures(second, file="q.par", nodes=1, messages=0)
        self.assertGreaterEqual(int(figures["busiest_link"]["from"][1:]), 8)


class Command(SimulatedCase):
    def test_output_never_depends_on_the_machine(self) -> None:
        kinds = "ring:5 line:3 mesh:2x3 torus:2x2x2 hypercube:4 benes:8 debruijn:7 dragon:4"
        for sample in ("networks/euler.par", "list-ranking.par"):
            self.write("p.par", (ROOT / "samples" / sample).read_text())
            wanted = self.output("interp", "p.par")
            for machine in [*kinds.split(), "saarbruecken", "triton1", "matisses"]:
                with self.subTest(sample=sample, machine=machine):
                    figures = self.figures(machine)
                    self.assertEqual(figures["output"], wanted)
                    self.assertAlmostEqual(sum(figures["shares"].values()), 1)
            self.assertEqual(self.figures("matisses"), figures)

    def test_a_failure_has_no_figures(self) -> None:
        statements = "WriteInt(N, 0); WriteInt(1 DIV zero, 0)"
        self.write("p.par", program(statements, "CONST N = 1; VAR zero : INTEGER;"))
        result = self.sim("ring:2", "-D", "N=5")
        self.assertEqual((result.status, result.output), (3, "5"))
        self.assertRegex(result.errors, r"\Ap.par:5:\d+: runtime error: division by zero\n\Z")
        self.assertFalse((self.folder / "f.json").exists())

    def test_the_report(self) -> None:
        markup = "(* </code></table><script>alert(1)</script> & *)"
        self.write("p.par", LAPS.replace("40 DO", f"20000 DO {markup}"))
        self.figures("ring:4,spares=1", "--fail", "node=1@5", "--report", "p.html")
        self.assertLess((self.folder / "p.html").stat().st_size, 100_000)
        with open_page(self.folder / "p.html") as page:
            self.assertEqual(page.texts(".timeline .node"), ["n0", "n1", "n2", "n3"])
            self.assertEqual(len(page.texts(".timeline .lost")), 1)
            self.assertEqual(len(page.texts("#network svg")), 1)
            self.assertIn("20005", page.text("#summary"))
            self.assertIn(markup, page.texts(".listing code")[8])
            sending = page.texts(".listing tr:nth-child(12) td")
            self.assertEqual(sending[2:5], ["20005", "80020", "320080"])

    def test_wrong_usage(self) -> None:
        self.write("p.par", program(""))
        for words, phrase in [
            ("", "needs a machine"),
            ("--machine hypercube:12", "12"),
            ("--machine ring:4,ts=-1", "negative"),
            ("--machine ring:4,speed=1", "speed"),
            ("--machine ring:4 --fail node=4@1", "4"),
            ("--machine ring:4 --fail switch=1.0", "switch"),
            ("--machine ring:4" + " --fail node=1" * 65, "at most 64"),
            ("--machine ring:4 --beside p.par", "mesh"),
            ("--machine mesh:2x2 --beside none.par", "none.par"),
            ("--machine mesh:2x2 --beside p.par --partition 1x2", "one for each"),
            ("--machine mesh:2x2 --beside p.par --partition 1x2 --partition 2x1", "overlap"),
            ("--machine mesh:2x2,spares=1 --partition 1x2 --fail node=1", "partitions"),
            ("--machine ring:4 --json -", "standard output"),
            ("--machine ring:4 --json p.par", "source"),
            ("--machine ring:4 --report none/p.html", "cannot write"),
            ("--machine ring:4 --json a --report a", "same file"),
        ]:
            with self.subTest(words[:70]):
                self.assert_fails(self.parc("sim", "p.par", *words.split()), 2, phrase)
