"""What `explain` says about nets, and parts that are large or deep."""

import json

from runner.command_case import CommandCase, program

RING = """DEFNET Ring(me = 0:3) DIR = (Left, Right, Hop(by = 1:2))
  NEIGHBOR(me) = (Left: (me - 1) MOD 4, Right: (me + 1) MOD 4, Hop: (me + by) MOD 4) ENDEF;"""

EXPLAINED = f"""MODULE Explained;
VAR size : INTEGER;
{RING}
DEFNET Line(k = 1:size) DIR = (Next) NEIGHBOR(k) = (Next: NIL) ENDEF;
PROCEDURE Count(depth : INTEGER) : INTEGER;
BEGIN IF depth = 0 THEN RETURN SCAN(+, 1) END; RETURN Count(depth - 1) END Count;
BEGIN
  NET := Ring;
  PARBEGIN VAR x : INTEGER; BEGIN
    SEND (Left: x, Left: x, Hop(size + 1): x); RECEIVE (Right: x, Right: x, ALONG Hop(1): x);
    x := REDUCE(+, x)
  PAREND;
  NET := Line;
  PARBEGIN x := Count(2) PAREND
END Explained.
"""


def in_part(statements: str) -> str:
    part = f"PARBEGIN VAR x, y : INTEGER; BEGIN x := me; {statements} PAREND"
    return program(f"NET := Ring; {part}; WriteInt(x OF 0, 0)", RING)


class Nets(CommandCase):
    def test_explain_as_json(self) -> None:
        self.write("p.par", EXPLAINED)
        explained = json.loads(self.output("explain", "p.par", "--json"))
        self.assertEqual(explained["foralls"], [])
        ring, line = explained["nets"]
        self.assertEqual((ring["name"], ring["line"], ring["nodes"]), ("Ring", 3, 4))
        self.assertEqual(ring["directions"], ["Left", "Right", "Hop(by = 1:2)"])
        (part,) = ring["parts"]
        self.assertEqual((part["line"], part["phases"], part["obstacle"]), (10, 3, None))
        self.assertEqual(
            [(each["line"], each["statement"], each["rounds"]) for each in part["meetings"]],
            [(11, "SEND", ["Left", "Hop(size + 1)"]), (12, "REDUCE", [])],
        )
        self.assertEqual((line["nodes"], line["coordinates"]), (None, ["k = 1:size"]))
        self.assertIsNone(line["parts"][0]["phases"])
        self.assertIn("Count, which is recursive", line["parts"][0]["obstacle"])

    def test_explain_as_text(self) -> None:
        self.write("p.par", EXPLAINED)
        text = self.output("explain", "p.par")
        self.assertIn("p.par:3: DEFNET Ring(me = 0:3)\n  4 nodes;", text)
        self.assertIn("line 11: SEND, 2 rounds: Left, Hop(size + 1)\n", text)
        self.assertIn("line 7: SCAN over all nodes\n", text)

    def test_tree_shows_nets(self) -> None:
        self.write("p.par", EXPLAINED)
        tree = self.output("emit", "p.par", "--stage", "ast")
        for phrase in ["net Ring (me 0 3)", "direction Hop (by 1 2)", "(along (call Hop 1) x)"]:
            self.assertIn(phrase, tree)

    def test_phases_do_not_outgrow_their_part(self) -> None:
        """Each phase would hold all the later rounds, as nodes may pass them by."""
        self.write("p.par", in_part("IF y = 0 THEN SEND (Left: x); RECEIVE (Right: x) END;" * 101))
        self.assertIn("would repeat too much code", self.output("explain", "p.par"))
        self.assertEqual(self.output("run", "p.par"), "1")

    def test_a_round_in_deep_loops(self) -> None:
        rounds = "REPEAT " * 200 + "SEND (Right: x); RECEIVE (Left: x)" + " UNTIL y = 0" * 200
        self.write("p.par", in_part(rounds))
        self.assertEqual(self.output("interp", "p.par"), "3")
        self.assertEqual(self.output("run", "p.par"), "3")
