"""What nets cost on distributed memory: the simulator's figures, and the messages between ranks."""

import json
import re
from typing import Any

from runner.command_case import CommandCase, program
from runner.shell import ROOT

# A message of n bytes takes 11 + n/2 for one hop, and nothing else takes time.
TIMES = "ts=10,th=1,tb=0.5,tau=0,switching=store"

RING = """DEFNET Ring(me = 0:7) DIR = (Left, Right)
  NEIGHBOR(me) = (Left: (me - 1) MOD 8, Right: (me + 1) MOD 8) ENDEF;"""
GRID = """DEFNET Grid(i = 0:7; j = 0:7) DIR = (North, East)
  NEIGHBOR(i, j) = (North: ((i + 1) MOD 8, j), East: (i, (j + 1) MOD 8)) ENDEF;"""
VARIABLES = "VAR x, y, k : INTEGER; a : ARRAY [1..100] OF INTEGER;"
SHIFT = "SEND (Right: x); RECEIVE (Left: x)"


def on_ring(statements: str, afterwards: str = "", declarations: str = "") -> str:
    part = f"PARBEGIN {VARIABLES} BEGIN {statements} PAREND"
    serial = "VAR n, step : INTEGER; b : ARRAY [1..100] OF INTEGER;"
    return program(f"NET := Ring; {part}; {afterwards}", serial + RING + declarations)


class SimulatedNets(CommandCase):
    def figures_of(self, path: str, machine: str, op: float = 0) -> dict[str, Any]:
        self.output("sim", path, "--machine", f"{machine},{TIMES},op={op}", "--json", "run.json")
        figures: dict[str, Any] = json.loads((self.folder / "run.json").read_text())
        return figures

    def figures(self, text: str, machine: str = "ring:8", op: float = 0) -> dict[str, Any]:
        return self.figures_of(str(self.write("p.par", text)), machine, op)

    def assert_traffic(self, figures: dict[str, Any], *expected: int) -> None:
        self.assertEqual((figures["rounds"], figures["messages"], figures["bytes"]), expected)

    def test_all_to_all_takes_the_papers_times(self) -> None:
        ring = str(ROOT / "samples/networks/broadcast-on-ring.par")
        cube = str(ROOT / "samples/networks/broadcast-on-hypercube.par")
        self.assertEqual(self.figures_of(ring, "ring:8")["time"], 7 * (11 + 2))
        self.assertEqual(self.figures_of(cube, "hypercube:8")["time"], 3 * 11 + 7 * 2)
        self.assertEqual(self.figures_of(ring, "hypercube:8")["max_hops"], 1)
        self.assertEqual(self.figures_of(ring, "hypercube:8,map=identity")["max_hops"], 3)

    def test_a_round_for_each_direction_and_a_message_for_each_pair(self) -> None:
        text = on_ring(
            "SEND (Right: x, Left: a[1..me MOD 2], Right: a[1..2]);"
            "RECEIVE (Left: y, Left: a, Right: a); SEND (); RECEIVE ()"
        )
        self.assert_traffic(self.figures(text), 2, 8 + 4, 8 * 12 + 4 * 4)
        self.assert_traffic(self.figures(text, "ring:4"), 2, 4, 4 * 12)

    def test_a_grid_is_packed_in_tiles(self) -> None:
        exchange = "SEND (North: x, East: x); RECEIVE (ALONG North: x, ALONG East: x)"
        text = program(f"NET := Grid; PARBEGIN {VARIABLES} BEGIN {exchange} PAREND", GRID)
        figures = self.figures(text, "torus:4x4")
        self.assert_traffic(figures, 2, 2 * 16, 2 * 16 * 2 * 4)
        self.assertEqual(figures["max_hops"], 1)

    def test_each_of_is_a_message_unless_it_names_node_0(self) -> None:
        uses = "n := x OF 0 + x OF 3; a[2..4] OF 5 := b[1..3]; b := a OF 1; y OF ALL := n;"
        text = on_ring("", uses + "FOR step := 1 TO 5 DO INC(n, a[step] OF 2) END; WriteInt(n, 0)")
        self.assert_traffic(self.figures(text), 0, 3 + 7 + 5, 4 + 12 + 400 + 7 * 4 + 5 * 4)

    def test_work_overlaps_a_round(self) -> None:
        work = "FOR k := 1 TO 100 DO y := (y + k) MOD 7 END"
        between = self.figures(on_ring(f"SEND (Right: a); {work}; RECEIVE (Left: a)"), op=1)
        after = self.figures(on_ring(f"SEND (Right: a); RECEIVE (Left: a); {work}"), op=1)
        self.assertAlmostEqual(after["time"] - between["time"], 11 + 200, delta=10)

    def test_parked_nodes_have_the_same_traffic(self) -> None:
        shifts = f"""PROCEDURE Shift(VAR x : INTEGER; n : INTEGER);
            BEGIN IF n > 0 THEN {SHIFT}; Shift(x, n - 1) END END Shift;"""
        figures = self.figures(on_ring("Shift(x, 3)", declarations=shifts))
        self.assert_traffic(figures, 3, 3 * 8, 3 * 8 * 4)
        self.assertEqual(figures["time"], 3 * (11 + 2))


class NetsOnRanks(CommandCase):
    def counts(self, text: str, expected_output: str) -> dict[str, int]:
        self.write("p.par", text)
        result = self.parc("run", "p.par", "--target", "mpi", "--ranks", "2", "--stats")
        self.assertEqual((result.status, result.output), (0, expected_output), result.errors)
        return {name: int(count) for name, count in re.findall(r"(\w+): (\d+)", result.errors)}

    def test_nodes_that_keep_step_talk_only_to_their_neighbours(self) -> None:
        inside = f"x := me; k := 0; WHILE k < 500 DO {SHIFT}; INC(k) END"
        around = f"FOR step := 1 TO 501 DO n := step - 501; PARBEGIN {SHIFT} PAREND END;"
        reading = "FOR step := 1 TO 100 DO INC(n, a[step] OF 7) END; WriteInt(x OF 7 + n, 0)"
        counts = self.counts(on_ring(inside, around + reading), "6")
        self.assertLess(counts["orders"], 20)
        self.assertEqual(counts["messages"] // 10, 2 * 1001 // 10)

    def test_explain_says_why_one_rank_runs_a_part(self) -> None:
        self.write("p.par", on_ring("IF p = NIL THEN x := 1 END", "", "VAR p : POINTER TO CHAR;"))
        reason = "it reads a pointer in p"
        self.assertIn(reason, self.output("explain", "p.par", "--target", "mpi"))
        for target, expected in ("mpi", reason), ("threads", None):
            explained = json.loads(self.output("explain", "p.par", "--json", "--target", target))
            self.assertEqual(explained["nets"][0]["parts"][0]["on_one_rank"], expected)
